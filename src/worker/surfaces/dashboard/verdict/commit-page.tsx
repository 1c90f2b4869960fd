import type { Calls } from "../../../../api/calls.ts";
import { OBJECT_ID, short } from "../../../../core/git/object.ts";
import { Deliveries } from "../gates/deliveries.tsx";
import { Filter, Heading, Section } from "../ui/blocks.tsx";
import { ShortId } from "../ui/text.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { standingOf, wordFor } from "./standing.tsx";
import { diffsFor, Verdict, verdictActions } from "./verdict.tsx";

/** The commit status links here, so the page opens on that verdict: CI's runs alone. */
export const commitPage: Page = {
  actions: verdictActions,

  async view({ calls, id, query }) {
    const commit = await commitNamed(calls, id);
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
        <Verdict of={completion} diffs={await diffsFor(calls, completion)}>
          {deliveries.items.length > 0 && (
            <Section title="Deliveries">
              <Deliveries items={deliveries.items} />
            </Section>
          )}
        </Verdict>
      </>
    );
    return {
      title: `${wordFor(standingOf(completion))} · ${short(commit)}`,
      body,
      live: LIVE_SECONDS,
    };
  },
};

/** A forge may have told of a commit that nobody has uploaded, and its page says what it waits for. */
async function commitNamed(calls: Calls, id: string): Promise<string> {
  const query = { commit: id, limit: 1 };
  const isKnown = OBJECT_ID.test(id) && (await calls.listDeliveries({ query })).items.length > 0;
  return isKnown ? id : (await calls.getCommit({ params: { id } })).id;
}
