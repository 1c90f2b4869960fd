import type { Context } from "hono";
import type { Child } from "hono/jsx";
import type { GithubAppView } from "../../../../api/github-app.ts";
import { Problem } from "../../../../core/problem.ts";
import { plural } from "../../../../core/text.ts";
import type { HonoEnv } from "../../http/hono-env.ts";
import { callsOf } from "../serve-page.tsx";
import { sessionState, signedIn } from "../session.ts";
import { Heading, List, Row, Section } from "../ui/blocks.tsx";
import { FoldedForm, Form, Input } from "../ui/forms.tsx";
import { Time } from "../ui/text.tsx";
import { type Page, useVisit, withQuery } from "../visit.ts";

export const APP_PAGE = "/github";

/** Where root makes the App, and says who may install it. */
export function appPage(c: Context<HonoEnv>): Page {
  return {
    actions: {
      async allow({ calls }, { login = "" }) {
        await calls.allowGithubAccount({ params: { login } });
        return { notice: `${login} may now install the App.` };
      },

      async disallow({ calls }, { subject: login = "" }) {
        await calls.disallowGithubAccount({ params: { login } });
        return { notice: `The App is being uninstalled from ${login}. Its records stay.` };
      },

      async sync({ calls }) {
        await calls.syncGithubApp();
        return { notice: "Asking GitHub now." };
      },

      async forget({ calls }) {
        await calls.deleteGithubApp();
        return { notice: "The App is forgotten here. Delete it on GitHub too." };
      },
    },

    async view({ calls }) {
      const view = await calls.getGithubApp();
      const body = view.app ? (
        <Made {...view} app={view.app} />
      ) : (
        <Unmade {...view} state={sessionState(c)} />
      );
      return { title: "GitHub App", body };
    },
  };
}

/** Where GitHub sends the browser once it has made the App. */
export async function appCreated(c: Context<HonoEnv>): Promise<Response> {
  const calls = callsOf(c, await signedIn(c));
  // Otherwise a link could make a stranger's App this deployment's.
  if (c.req.query("state") !== sessionState(c)) {
    throw Problem.forbidden(
      "cross-site",
      "That App was not begun in this session. Nothing was done.",
    );
  }
  await calls.createGithubApp({ body: { code: c.req.query("code") ?? "" } });
  return c.redirect(APP_PAGE, 303);
}

function Unmade({ github_url, manifest, state }: GithubAppView & { state: string }): Child {
  const { organization } = useVisit().query;
  const owner = organization ? `/organizations/${encodeURIComponent(organization)}` : "";
  return (
    <>
      <Heading title="GitHub App" />
      <p class="lede">
        One App registers your repositories, brings CI's results, posts the verdict as a check, and
        lets people sign in. GitHub must be able to reach <code>{String(manifest.url)}</code>.
      </p>
      <form class="card padded form" method="get">
        <Input
          name="organization"
          label="The organization that will own it"
          value={organization}
          hint="Leave it blank to own it yourself."
        />
        <button type="submit">Choose</button>
      </form>
      <form method="post" action={withQuery(`${github_url}${owner}/settings/apps/new`, { state })}>
        <input type="hidden" name="manifest" value={JSON.stringify(manifest)} />
        <button type="submit" class="primary">
          Make the App for {organization ?? "your account"}
        </button>
      </form>
    </>
  );
}

function Made(props: GithubAppView & { app: NonNullable<GithubAppView["app"]> }): Child {
  const { app, accounts, repositories, last_sync } = props;
  const read = last_sync && ["read from GitHub ", <Time at={last_sync.at} />];
  return (
    <>
      <Heading
        title="GitHub App"
        meta={[
          app.slug,
          `installed on ${plural(repositories, "repository", "repositories")}`,
          read,
        ]}
      >
        <a class="button primary" href={`${app.url}/installations/new`}>
          Install it
        </a>
        <Form action="sync" submit="Read GitHub now" />
      </Heading>
      {!!last_sync?.faults.length && (
        <Section title="Faults">
          <List items={last_sync.faults}>{(fault) => <Row title={fault} />}</List>
        </Section>
      )}
      <Section title="Accounts that may install it">
        <div class="stack">
          <List items={accounts}>
            {(login) => (
              <Row
                title={login}
                aside={
                  <FoldedForm
                    label="Remove"
                    action="disallow"
                    subject={login}
                    submit="Uninstall it there"
                    tone="danger"
                  />
                }
              />
            )}
          </List>
          <FoldedForm label="Allow an account" action="allow" submit="Allow" tone="primary">
            <Input name="login" label="Organization or user" required />
          </FoldedForm>
        </div>
      </Section>
      <FoldedForm label="Forget the App" action="forget" submit="Forget it" tone="danger">
        <p>
          Records stay. Those who signed in with GitHub are signed out, and their agents' tokens
          end.
        </p>
      </FoldedForm>
    </>
  );
}
