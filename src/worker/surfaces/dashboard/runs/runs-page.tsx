import { type RunStatus, runStatusSchema } from "../../../../core/runs/document.ts";
import { asInput } from "../fields.ts";
import { Filter, Heading, List, Pager } from "../ui/blocks.tsx";
import { Empty } from "../ui/values.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { RunRow } from "./run-parts.tsx";

export const runsPage: Page = {
  async view({ calls, query: given }) {
    const query = asInput<{ status?: RunStatus; cursor?: string }>(given, ["status", "cursor"]);
    const { items, next_cursor } = await calls.listRuns({ query });
    const empty = (
      <Empty command='proofhouse run start "What to research" --exec "claude -p"'>
        {query.status ? "No run has that status." : "No runs yet."}
      </Empty>
    );
    const body = (
      <>
        <Heading title="Runs">
          <Filter name="status" choices={runStatusSchema.options} />
        </Heading>
        <List items={items} empty={empty}>
          {(run) => <RunRow run={run} />}
        </List>
        <Pager next={next_cursor} />
      </>
    );
    return { title: "Runs", body, live: LIVE_SECONDS };
  },
};
