import type { Page } from "../api/paging.ts";

type PageAt<Item> = (cursor: string | undefined) => Promise<Page<Item>>;

/** Every item of a list, a page at a time. */
export async function* eachItem<Item>(pageAt: PageAt<Item>): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await pageAt(cursor);
    yield* page.items;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}

/** How to get the next page, if there is one. */
export function moreLines({ next_cursor }: Page<unknown>): string[] {
  return next_cursor ? ["", `There are more: repeat with --cursor ${next_cursor}`] : [];
}

/** A whole list, as one page. */
export async function allPages<Item>(pageAt: PageAt<Item>): Promise<Page<Item>> {
  const items: Item[] = [];
  for await (const item of eachItem(pageAt)) items.push(item);
  return { items, next_cursor: null };
}
