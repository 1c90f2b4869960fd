import type { Child, PropsWithChildren } from "hono/jsx";
import { useVisit, withQuery } from "../visit.ts";
import { count } from "./text.tsx";

export function Heading(props: PropsWithChildren<{ title: Child; meta?: Child[] }>): Child {
  return (
    <div class="heading">
      <div>
        <h1>{props.title}</h1>
        <Meta items={props.meta} />
      </div>
      {props.children && <div class="actions">{props.children}</div>}
    </div>
  );
}

interface SectionProps {
  title: string;
  total?: number;
  aside?: Child;
}

export function Section({ title, total, aside, children }: PropsWithChildren<SectionProps>): Child {
  return (
    <section id={title.toLowerCase().replaceAll(" ", "-")}>
      <div class="section-head">
        <h2>
          {title} {!!total && <span class="total">{count(total)}</span>}
        </h2>
        {aside && <span>{aside}</span>}
      </div>
      {children}
    </section>
  );
}

/** Small facts on one line. Those that are absent leave no gap. */
export function Meta({ items = [] }: { items?: Child[] }): Child {
  const given = items.filter(Boolean);
  if (given.length === 0) return null;
  return (
    <div class="meta">
      {given.map((item) => (
        <span>{item}</span>
      ))}
    </div>
  );
}

interface ListProps<Item> {
  items: readonly Item[];
  empty?: Child;
  children: (item: Item) => Child;
}

export function List<Item>({ items, empty, children }: ListProps<Item>): Child {
  if (items.length === 0) return empty;
  return <ul class="card rows">{items.map((item) => children(item))}</ul>;
}

interface RowProps {
  /** Lets a refresh tell this row from its neighbours. */
  id?: string;
  status?: Child;
  title: Child;
  meta?: Child[];
  aside?: Child;
}

export function Row(props: PropsWithChildren<RowProps>): Child {
  const { id, status, title, meta, aside, children } = props;
  return (
    <li id={id} class="row">
      {status && <div class="row-status">{status}</div>}
      <div class="row-body">
        <div class="row-title">{title}</div>
        {children}
        <Meta items={meta} />
      </div>
      {aside && <div class="row-aside">{aside}</div>}
    </li>
  );
}

interface FoldedRowProps extends Omit<RowProps, "meta"> {
  summary?: string;
  open?: boolean;
}

/** A row that opens to show its children. */
export function FoldedRow(props: PropsWithChildren<FoldedRowProps>): Child {
  const { id, open, status, title, summary, aside, children } = props;
  return (
    <li id={id} class="folded-row">
      <details open={open} data-urgent={open ? "" : undefined}>
        <summary class="row">
          {status && <span class="row-status">{status}</span>}
          <span class="row-body">
            <span class="row-title">{title}</span>
            {summary && <span class="row-summary">{summary}</span>}
          </span>
          {aside && <span class="row-aside">{aside}</span>}
        </summary>
        <div class="row-more stack">{children}</div>
      </details>
    </li>
  );
}

/** `name` is the query's field for the cursor, for a page that has two lists. */
export function Pager({ next, name = "cursor" }: { next: string | null; name?: string }): Child {
  const { url, query } = useVisit();
  if (!next && !query[name]) return null;
  const at = (cursor?: string): string => withQuery(url.pathname, { ...query, [name]: cursor });
  return (
    <p class="actions pager">
      {query[name] && <a href={at()}>Back to the start</a>}
      {next && (
        <a class="button" href={at(next)} rel="next">
          Next page
        </a>
      )}
    </p>
  );
}

interface FilterProps {
  name: string;
  /** Its values, with a label for each or as their own labels. */
  choices: Record<string, string> | readonly string[];
  /** What it is called when the field is left out. */
  unset?: string;
}

/** Links that each set one field of the query. */
export function Filter({ name, choices, unset = "all" }: FilterProps): Child {
  const { url, query } = useVisit();
  const labelled = Array.isArray(choices)
    ? choices.map((choice) => [choice, choice.replaceAll("_", " ")])
    : Object.entries(choices);
  return (
    <nav class="filter" aria-label={`Filter by ${name}`}>
      {[[undefined, unset], ...labelled].map(([choice, label]) => (
        <a
          href={withQuery(url.pathname, { [name]: choice })}
          aria-current={query[name] === choice ? "true" : undefined}
        >
          {label}
        </a>
      ))}
    </nav>
  );
}
