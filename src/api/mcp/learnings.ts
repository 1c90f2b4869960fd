import type { Learning } from "../../core/learnings/learning.ts";
import { learningOperations } from "../learnings.ts";
import { fits } from "./answer.ts";
import { commitField } from "./fields.ts";
import { defineTool } from "./tool.ts";

const { addLearning, briefLearnings, listLearnings } = learningOperations;

const { paths, task, limit, max_chars } = briefLearnings.body.shape;
const { tree: _, ...learningFields } = addLearning.body.shape;
const { q, kind, path, cursor } = listLearnings.query.shape;

const PAGE_SIZE = 8;

export const learningTools = {
  get_brief: defineTool(
    { task, paths, limit, max_chars, commit: commitField.optional() },
    {
      description:
        "Get what this team has learned that bears on a task: conventions, pitfalls and decisions. Call it before you start, with the task in words and the paths that you expect to touch. Notes whose cited code is seen to have gone are left out.",
      operation: briefLearnings,
      readOnly: true,
      async run(calls, body) {
        const { text, omitted, stale } = await calls.briefLearnings({ body });
        return { text, omitted, stale: stale.map(({ id, statement }) => ({ id, statement })) };
      },
    },
  ),

  add_learning: defineTool(
    { ...learningFields, commit: commitField.optional() },
    {
      description:
        "Record one lasting fact about this repository for later agents, as a single line. `scope` is a glob of the files that it applies to, and `diagnosis` says why. Citations are checked. To correct a row, name it in `supersedes`. The answer lists rows that read alike: if one contradicts yours, supersede it.",
      operation: addLearning,
      readOnly: false,
      async run(calls, body) {
        const { similar, ...added } = await calls.addLearning({ body, query: { similar: true } });
        return { ...added, similar: similar?.map(digestOf) };
      },
    },
  ),

  search_learnings: defineTool(
    { q, kind, path, cursor },
    {
      description: "Search the team's learnings by words, kind or file.",
      operation: listLearnings,
      readOnly: true,
      async run(calls, query) {
        // A page that was cut would lose rows between two cursors.
        for (let limit = PAGE_SIZE; ; limit /= 2) {
          const { items, next_cursor } = await calls.listLearnings({ query: { ...query, limit } });
          const page = { items: items.map(digestOf), next_cursor };
          if (limit === 1 || fits(page)) return page;
        }
      },
    },
  ),
};

function digestOf({ id, status, row }: Learning): object {
  const { kind, scope, statement, diagnosis } = row ?? {};
  return { id, status, kind, scope, statement, diagnosis };
}
