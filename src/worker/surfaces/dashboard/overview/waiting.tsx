import type { Child } from "hono/jsx";
import type { Wait } from "../../../../core/overview/waits.ts";
import { Heading, List, Pager, Row } from "../ui/blocks.tsx";
import { Status } from "../ui/status.tsx";
import { count, headline, Link, Prose } from "../ui/text.tsx";
import { Empty } from "../ui/values.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";

const CHANGES_CHECKS = "It changes the gate model, the CI definitions or its tests";

const KINDS: Record<Wait["kind"], { need: string; what: string; page: string }> = {
  question: { need: "answer", what: "A run has stopped to ask", page: "runs" },
  research: { need: "answer", what: "Research could not settle this", page: "tasks" },
  task: { need: "approve", what: CHANGES_CHECKS, page: "tasks" },
  commit: { need: "approve", what: CHANGES_CHECKS, page: "commits" },
  review: { need: "decide", what: "Its rounds ran out with findings open", page: "reviews" },
  learning: { need: "approve", what: "This learning is proposed", page: "ledger" },
  handover: { need: "resume", what: "This task was handed over", page: "tasks" },
};

export const waitingPage: Page = {
  async view({ calls, query: { cursor } }) {
    const { items, next_cursor, total } = await calls.listWaits({ query: { cursor } });
    const body = (
      <>
        <Heading title="Waiting for a person" meta={[`${count(total)} in all`]} />
        <Waits items={items} />
        <Pager next={next_cursor} />
      </>
    );
    return { title: "Waiting for a person", body, live: LIVE_SECONDS };
  },
};

export function Waits({ items }: { items: Wait[] }): Child {
  return (
    <List items={items} empty={<Empty>Nothing waits for a person.</Empty>}>
      {({ kind, id, title }) => (
        <Row
          status={<Status is={KINDS[kind].need} shape="person" />}
          title={
            <Link to={[KINDS[kind].page, id]}>
              <Prose>{headline(title)}</Prose>
            </Link>
          }
          meta={[KINDS[kind].what]}
        />
      )}
    </List>
  );
}
