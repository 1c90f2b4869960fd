import { short } from "../../../../core/git/object.ts";
import { Deliveries } from "../gates/deliveries.tsx";
import { Filter, Heading, Section } from "../ui/blocks.tsx";
import { ShortId } from "../ui/text.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { harnessDiffs } from "./harness.tsx";
import { wordFor } from "./standing.tsx";
import { Verdict, verdictActions } from "./verdict.tsx";

/** The commit status links here, so the page opens on that verdict: CI's runs alone. */
export const commitPage: Page = {
  actions: verdictActions,

  async view({ calls, id: commit, query }) {
    const trust = query.runs === "all" ? undefined : "merge";
    const [completion, deliveries] = await Promise.all([
      calls.judgeCompletion({ query: { commit, trust, peek: true } }),
      calls.listDeliveries({ query: { commit, limit: 20 } }),
    ]);
    const title = ["Commit ", <ShortId id={commit} />];
    const counted = trust
      ? "Only CI's runs count, as in the commit status"
      : "Local runs count too";
    const body = (
      <>
        <Heading title={title} meta={[counted]}>
          <Filter name="runs" unset="CI runs" choices={{ all: "All runs" }} />
        </Heading>
        <Verdict of={completion} diffs={await harnessDiffs(calls, completion)}>
          {deliveries.items.length > 0 && (
            <Section title="Deliveries">
              <Deliveries items={deliveries.items} />
            </Section>
          )}
        </Verdict>
      </>
    );
    return { title: `${wordFor(completion)} · ${short(commit)}`, body, live: LIVE_SECONDS };
  },
};
