import type { Child } from "hono/jsx";
import type { GateTotals } from "../../../../core/gates/history.ts";
import { Heading, Pager, Section } from "../ui/blocks.tsx";
import { count } from "../ui/text.tsx";
import { Empty, Figures } from "../ui/values.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { Deliveries } from "./deliveries.tsx";
import { History, percent, SLOTS } from "./history.tsx";
import { FlakyTests } from "./tests.tsx";

export const gatesPage: Page = {
  async view({ calls, query }) {
    const [totals, flaky, deliveries] = await Promise.all([
      calls.listGateTotals({ query: { cursor: query.cursor, recent: SLOTS } }),
      calls.listFlakyTests({ query: { limit: 10 } }),
      calls.listDeliveries({ query: { cursor: query.deliveries, limit: 20 } }),
    ]);
    const isWhole = !query.cursor && !totals.next_cursor;
    const body = (
      <>
        <Heading title="Gates" />
        {totals.items.length === 0 ? (
          <Empty command="proofhouse gates run">No gate has run yet.</Empty>
        ) : (
          <>
            {isWhole && <Overall gates={totals.items} />}
            <Section title="History">
              <History gates={totals.items} />
              <Pager next={totals.next_cursor} />
            </Section>
          </>
        )}
        <FlakyTests items={flaky.items} />
        <Section title="Deliveries" aside="What became of each webhook">
          <Deliveries items={deliveries.items} />
          <Pager name="deliveries" next={deliveries.next_cursor} />
        </Section>
      </>
    );
    return { title: "Gates", body, live: LIVE_SECONDS };
  },
};

function Overall({ gates }: { gates: GateTotals[] }): Child {
  const sum = (field: "runs" | "failures" | "passes" | "reused"): number =>
    gates.reduce((total, gate) => total + gate[field], 0);
  const figures = {
    "Runs recorded": count(sum("runs")),
    "Runs that failed": percent(sum("failures"), sum("runs")),
    "Passes reused": percent(sum("reused"), sum("passes")),
    "Flaky gates": count(gates.filter(({ flaky }) => flaky > 0).length),
  };
  return <Figures of={figures} />;
}
