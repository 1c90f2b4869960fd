import * as z from "zod";
import { type Origin, originSchema } from "./verdict.ts";

// Trackers number their comments, and write `null` for an empty field.
const name = z.union([z.string(), z.number()]).nullish();
const text = z.string().nullish();

const givenEntrySchema = z.object({
  id: name,
  key: name,
  url: text,
  title: text,
  text,
  author: text,
});
const entryList = z.array(givenEntrySchema).nullish();

/** What a task's `evidence` can cite. */
export const contextSchema = z.object({
  item: givenEntrySchema.nullish(),
  comments: entryList,
  links: entryList,
  related: entryList,
  documents: entryList,
});
export type Context = z.infer<typeof contextSchema>;

export const entrySchema = z.object({
  kind: z.enum(["item", "comment", "link", "related", "document", "answer"]),
  origin: originSchema,
  id: z.string().optional(),
  key: z.string().optional(),
  url: z.string().optional(),
  title: z.string().optional(),
  text: z.string().optional(),
  author: z.string().optional(),
  gap: z.string().optional().describe("The gap that a person's answer is for."),
});
export type Entry = z.infer<typeof entrySchema>;

export function entriesOf(context: Context, origin: Origin): Entry[] {
  const lists = [
    ["item", context.item && [context.item]],
    ["comment", context.comments],
    ["link", context.links],
    ["related", context.related],
    ["document", context.documents],
  ] as const;
  return lists.flatMap(([kind, entries]) =>
    (entries ?? []).map((given, index) => {
      const fields = Object.entries(given).filter(([, value]) => value || value === 0);
      const entry: Entry = {
        kind,
        origin,
        ...Object.fromEntries(fields.map(([field, value]) => [field, String(value)])),
      };
      const fallback = kind === "item" ? kind : `${kind}-${index + 1}`;
      return refOf(entry) ? entry : { ...entry, id: fallback };
    }),
  );
}

/** A name by which `evidence` can cite the entry. */
export function refOf({ id, key, url }: Entry): string {
  return key ?? id ?? url ?? "";
}

/** A tracker's issue, or any text that describes a piece of work. */
export interface Item {
  context: Context;
  /** Its type and labels, which say whether it is a bug. */
  labels: string[];
}
