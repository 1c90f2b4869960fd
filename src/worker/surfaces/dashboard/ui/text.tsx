import type { Child } from "hono/jsx";
import { short } from "../../../../core/git/object.ts";
import { pathOf, useVisit } from "../visit.ts";

const SECOND_MS = 1000;
const MINUTE_MS = 60 * SECOND_MS;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** Text in which backticks mark code. Nothing else in it has any effect. */
export function Prose({ children }: { children: string }): Child {
  return children
    .split(/`([^`\n]+)`/)
    .map((part, index) => (index % 2 ? <code>{part}</code> : part));
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** The start of a text's first line. */
export function headline(text: string): string {
  return clipped(text.split(/[\r\n]/, 1)[0] ?? "", 140);
}

export function count(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function duration(ms: number): string {
  if (ms < SECOND_MS) return `${Math.round(ms)} ms`;
  if (ms < MINUTE_MS) return `${Number((ms / SECOND_MS).toFixed(1))} s`;
  if (ms < HOUR_MS) return `${Math.floor(ms / MINUTE_MS)} min`;
  return `${Number((ms / HOUR_MS).toFixed(1))} h`;
}

export function Time({ at }: { at: string }): Child {
  return (
    <time datetime={at} title={at}>
      {ago(at)}
    </time>
  );
}

function ago(at: string): string {
  const ms = Date.now() - Date.parse(at);
  if (ms < MINUTE_MS) return "just now";
  if (ms < HOUR_MS) return `${duration(ms)} ago`;
  if (ms < 2 * DAY_MS) return `${Math.floor(ms / HOUR_MS)} h ago`;
  return ms < 30 * DAY_MS ? `${Math.floor(ms / DAY_MS)} days ago` : at.slice(0, 10);
}

/** A link to an address that someone else supplied. Anything but HTTP stays text. */
export function Outside({ url, children }: { url: string; children?: string }): Child {
  const parsed = URL.parse(url);
  if (parsed?.protocol !== "https:" && parsed?.protocol !== "http:") return children ?? url;
  return (
    <a href={parsed.href} rel="noopener noreferrer nofollow" title={parsed.href}>
      {children ?? parsed.host + parsed.pathname}
    </a>
  );
}

/** A link to one of this repository's pages. */
export function Link({ to, children }: { to: string[]; children: Child }): Child {
  return <a href={pathOf(useVisit(), ...to)}>{children}</a>;
}

export function ShortId({ id }: { id: string }): Child {
  return <code title={id}>{short(id)}</code>;
}

export function Commit({ id }: { id: string }): Child {
  return (
    <Link to={["commits", id]}>
      <ShortId id={id} />
    </Link>
  );
}
