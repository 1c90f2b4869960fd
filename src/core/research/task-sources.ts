import * as z from "zod";
import { type Actor, isTrusted } from "../actor.ts";
import type { Item } from "./context.ts";
import { type Context, contextSchema, entriesOf, entrySchema } from "./context.ts";
import { gapsOfItem } from "./items/gaps.ts";
import { readItem } from "./items/item.ts";
import { gapListSchema, gapsOfState, type State, stateSchema } from "./state.ts";
import { type Origin, originSchema } from "./verdict.ts";

/** What research is judged against: the gaps, who supplied them, and what `evidence` can cite. */
export const taskSourcesSchema = gapListSchema.extend({
  origin: originSchema.describe("Who supplied the list of gaps."),
  entries: z.array(entrySchema),
});
export type TaskSources = z.infer<typeof taskSourcesSchema>;

export const sourcesRequestSchema = z
  .strictObject({
    state: stateSchema.optional().describe("Without it, the gaps are what the item lacks."),
    context: contextSchema.optional(),
    issue: z.string().optional().describe("The URL of a GitHub issue, which the service reads."),
    item: z
      .union([z.string(), z.looseObject({})])
      .optional()
      .describe("Plain text, or the JSON of a GitHub or Jira issue."),
  })
  .refine(
    ({ state, context, issue, item }) => (state ?? issue ?? item ?? context?.item) != null,
    "Expected a state, or an issue or item to take the gaps from",
  )
  .refine(
    ({ issue, item }) => issue === undefined || item === undefined,
    "Expected an issue or an item, not both",
  );
export type SourcesRequest = z.infer<typeof sourcesRequestSchema>;

/** What the text that this actor sends is worth. */
export function originOf(actor: Actor): Origin {
  return isTrusted(actor) ? "trusted" : "caller";
}

/** `origin` is that of what the request holds; `issue` is what the service read for itself. */
export function sourcesOf(
  { state, context = {}, item: saved }: { state?: State; context?: Context; item?: unknown },
  origin: Origin,
  issue?: Item,
): TaskSources {
  const item = issue ?? (saved === undefined ? undefined : readItem(saved));
  const itemOrigin = issue ? "server" : origin;
  const entries = [...entriesOf(item?.context ?? {}, itemOrigin), ...entriesOf(context, origin)];
  return state
    ? { ...gapsOfState(state), origin, entries }
    : { ...gapsOfItem(item ?? { context, labels: [] }), origin: itemOrigin, entries };
}
