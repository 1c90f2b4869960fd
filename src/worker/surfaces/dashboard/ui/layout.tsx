import { raw } from "hono/html";
import type { Child, PropsWithChildren } from "hono/jsx";
import type { Actor } from "../../../../core/actor.ts";
import { isMaintainer } from "../../../../core/actor.ts";
import type { ProblemDocument } from "../../../../core/problem.ts";
import { ASSETS, LOGO_PATHS } from "../assets/assets.ts";
import { type Notice, pathOf, type Refusal } from "../visit.ts";
import { ProblemBanner, Unsent } from "./problems.tsx";
import { Icon, Shapes } from "./status.tsx";

interface Place {
  actor?: Actor;
  slug?: string;
  path?: string;
  live?: number;
}

interface LayoutProps extends Place {
  title: string;
  narrow?: boolean;
  notice?: Notice;
  refused?: Refusal;
  problem?: ProblemDocument;
}

const TABS = [
  ["", "Overview"],
  ["tasks", "Tasks"],
  ["gates", "Gates"],
  ["reviews", "Reviews"],
  ["runs", "Runs"],
  ["ledger", "Ledger"],
  ["settings", "Settings"],
] as const;

export function Layout(props: PropsWithChildren<LayoutProps>): Child {
  const { title, slug, live, narrow, notice, refused, problem, children } = props;
  return (
    <>
      {raw("<!doctype html>")}
      <html lang="en">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>{[title, slug, "Proofhouse"].filter(Boolean).join(" · ")}</title>
          <link rel="icon" href={ASSETS.icon} />
          <link rel="stylesheet" href={ASSETS.style} />
          <script type="module" src={ASSETS.script} />
        </head>
        <body>
          <Shapes />
          <Masthead {...props} />
          <main id="main" class={narrow ? "narrow" : undefined} tabindex={-1}>
            {notice && (
              <div class={`banner ${notice.tone}`} role="status">
                <Icon shape={notice.tone} /> {notice.text}
              </div>
            )}
            {refused && <ProblemBanner {...refused} />}
            <Unsent refused={refused} />
            {problem && <ProblemBanner problem={problem} />}
            <div id="page" class="page" data-live={live}>
              {children}
            </div>
          </main>
        </body>
      </html>
    </>
  );
}

function Masthead({ actor, slug, path = "", live }: Place): Child {
  // Below /r/{owner}/{name}.
  const section = path.split("/")[4]?.replace("gate-runs", "gates") ?? "";
  const tabs = TABS.filter(([tab]) => tab !== "settings" || (actor && isMaintainer(actor)));
  return (
    <header class="masthead">
      <a class="skip" href="#main">
        Skip to the page
      </a>
      <div class="place">
        <a class="brand" href="/">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path d={LOGO_PATHS.seal} />
            <path class="cut" d={LOGO_PATHS.tick} />
          </svg>
          <span>Proofhouse</span>
        </a>
        {slug && <span class="slug">{slug}</span>}
      </div>
      {slug && (
        <nav aria-label="Repository">
          {tabs.map(([tab, label]) => (
            <a
              href={tab ? pathOf({ slug }, tab) : pathOf({ slug })}
              aria-current={tab === section ? "page" : undefined}
            >
              {label}
            </a>
          ))}
        </nav>
      )}
      {actor && (
        <form class="account" method="post" action="/sign-out">
          {live && (
            <button
              id="live"
              type="button"
              data-state="Live"
              title="Pause or resume updates"
              hidden
            >
              Live
            </button>
          )}
          <span class="who">
            {actor.name}
            {slug && actor.name !== actor.role && <span class="tag">{actor.role}</span>}
          </span>
          <button type="submit">Sign out</button>
        </form>
      )}
    </header>
  );
}
