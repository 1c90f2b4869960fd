import type { Child } from "hono/jsx";
import type { LearningFilter } from "../../../../api/learnings.ts";
import { STATUSES } from "../../../../core/learnings/learning.ts";
import { KINDS } from "../../../../core/learnings/row.ts";
import { asInput } from "../fields.ts";
import { Heading, List, Pager } from "../ui/blocks.tsx";
import { FoldedForm, Input, Select } from "../ui/forms.tsx";
import { count } from "../ui/text.tsx";
import { Empty } from "../ui/values.tsx";
import { may, type Page, useVisit, withQuery } from "../visit.ts";
import { learningActions } from "./actions.ts";
import { LearningFields, LearningRow } from "./learning-parts.tsx";

type Search = Partial<LearningFilter> & { cursor?: string };
const SEARCH_FIELDS = [
  "q",
  "status",
  "history",
  "kind",
  "path",
  "author",
  "never_briefed",
  "cursor",
] as const;
const ALL = "all";

export const ledgerPage: Page = {
  actions: learningActions,

  async view(visit) {
    const fields =
      visit.query.status === ALL
        ? { ...visit.query, status: undefined, history: "true" }
        : visit.query;
    const [{ items, next_cursor }, { total, by_status, never_briefed }] = await Promise.all([
      visit.calls.listLearnings({ query: asInput<Search>(fields, SEARCH_FIELDS) }),
      visit.calls.learningStats(),
    ]);
    const tallies = STATUSES.filter((status) => by_status[status] > 0).map((status) => (
      <a href={withQuery(visit.url.pathname, { status })}>
        {count(by_status[status])} {status}
      </a>
    ));
    const unused = never_briefed > 0 && (
      <a href={withQuery(visit.url.pathname, { status: "active", never_briefed: "true" })}>
        {count(never_briefed)} never briefed
      </a>
    );
    const empty =
      total > 0 ? (
        <Empty>No learning matches.</Empty>
      ) : (
        <Empty command='proofhouse learn add "Money is kept in integer cents" --kind convention'>
          The ledger is empty. What you record here is replayed into every later task.
        </Empty>
      );
    const body = (
      <>
        <Heading title="Ledger" meta={[...tallies, unused]}>
          {may(visit, "addLearning") && (
            <FoldedForm label="Add a learning" action="add" submit="Add" tone="primary">
              <LearningFields />
            </FoldedForm>
          )}
        </Heading>
        {total > 0 && <SearchForm />}
        <List items={items} empty={empty}>
          {(learning) => <LearningRow learning={learning} />}
        </List>
        <Pager next={next_cursor} />
      </>
    );
    return { title: "Ledger", body };
  },
};

function SearchForm(): Child {
  const { q, status, kind, path, author } = useVisit().query;
  return (
    <search>
      <form class="search" method="get">
        <Input name="q" label="Search" value={q} placeholder="Words, or an id" />
        <Input name="path" label="Applies to" value={path} placeholder="A file" />
        <Input name="author" label="Author" value={author} placeholder="Anyone" />
        <Select name="kind" label="Kind" value={kind} options={KINDS} placeholder="Any" />
        <Select
          name="status"
          label="Status"
          value={status}
          options={[...STATUSES, ALL]}
          placeholder="Current"
        />
        <button type="submit">Search</button>
      </form>
    </search>
  );
}
