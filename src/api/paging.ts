import * as z from "zod";

const MAX_PAGE_SIZE = 200;

/** Spread into the query of every list. */
export const pageQuery = {
  cursor: z.string().max(200).optional().describe("`next_cursor` of the page before"),
  limit: z.coerce.number<number>().int().min(1).max(MAX_PAGE_SIZE).default(50),
};

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}

/** A query parameter that is on when it stands alone (`?similar`), or is `true` or `1`. */
export const flagQuery = z
  .stringbool({ truthy: ["", "true", "1"], falsy: ["false", "0"] })
  .or(z.boolean())
  .default(false);
