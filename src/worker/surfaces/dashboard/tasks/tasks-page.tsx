import type { TaskOutcome } from "../../../../core/gates/task.ts";
import { OUTCOMES } from "../../../../core/gates/task.ts";
import { asInput } from "../fields.ts";
import { Filter, Heading, List, Pager } from "../ui/blocks.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { NoTasks, TaskRow } from "./task-parts.tsx";

export const tasksPage: Page = {
  async view({ calls, query: given }) {
    const query = asInput<{ outcome?: TaskOutcome; cursor?: string }>(given, ["outcome", "cursor"]);
    const { items, next_cursor } = await calls.listTasks({ query });
    const empty = (
      <NoTasks>{query.outcome ? "No task has that outcome." : "No tasks yet."}</NoTasks>
    );
    const body = (
      <>
        <Heading title="Tasks">
          <Filter name="outcome" choices={OUTCOMES} />
        </Heading>
        <List items={items} empty={empty}>
          {(task) => <TaskRow task={task} />}
        </List>
        <Pager next={next_cursor} />
      </>
    );
    return { title: "Tasks", body, live: LIVE_SECONDS };
  },
};
