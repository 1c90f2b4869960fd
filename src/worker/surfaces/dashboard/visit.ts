import { type Child, createContext, useContext } from "hono/jsx";
import type { Calls } from "../../../api/calls.ts";
import type { Operation } from "../../../api/operation.ts";
import { type OperationName, operations } from "../../../api/operations.ts";
import type { Actor } from "../../../core/actor.ts";
import type { ProblemDocument } from "../../../core/problem.ts";
import type { Fields } from "./fields.ts";

/** One request for one of a repository's pages. `calls` is a page's only way to the record. */
export interface Visit {
  calls: Calls;
  actor: Actor;
  /** Empty on a page that is about no one repository. */
  slug: string;
  url: URL;
  /** The last part of the path, on a page that is about one thing. */
  id: string;
  query: Fields;
  /** A form that was just refused, to be shown again as it was filled in. */
  refused?: Refusal;
  /** A secret that was just made, and that no later request can show. */
  secret?: string;
}

export interface Refusal {
  fields: Fields;
  problem: ProblemDocument;
  /** By field name. The form's fields add theirs as the page is rendered, if it still has them. */
  labels: Map<string, string>;
}

export interface View {
  title: string;
  body: Child;
  /** Seconds between refreshes, for a page that follows the record. */
  live?: number;
}

/** What came of a form: a confirmation, on this page or at `next`. */
export interface Done {
  notice?: string;
  /** The form was taken, and did something other than its reader will expect. */
  surprising?: boolean;
  next?: string;
  secret?: string;
}

export interface Notice {
  text: string;
  tone: "pass" | "warn";
}

export type Action = (visit: Visit, fields: Fields) => Promise<Done>;

export interface Page {
  view(visit: Visit): Promise<View>;
  /** A form posts to its own page, and its `action` field names one of these. */
  actions?: Record<string, Action>;
}

export const LIVE_SECONDS = 5;

export const VisitContext = createContext<Visit | undefined>(undefined);

/** For components that appear only on a repository's pages. */
export function useVisit(): Visit {
  return useContext(VisitContext) as Visit;
}

/** Decides what to offer. What is allowed is decided again when the operation is called. */
export function may({ actor }: Visit, name: OperationName): boolean {
  const { roles }: Operation = operations[name];
  return roles === "public" || actor.role === "root" || roles.includes(actor.role);
}

export function pathOf({ slug }: Pick<Visit, "slug">, ...parts: string[]): string {
  return [`/r/${slug}`, ...parts.map(encodeURIComponent)].join("/");
}

export function withQuery(path: string, query: Fields): string {
  const given = Object.entries(query).filter((field): field is [string, string] => !!field[1]);
  return given.length === 0 ? path : `${path}?${new URLSearchParams(given)}`;
}
