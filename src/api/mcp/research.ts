import { Problem } from "../../core/problem.ts";
import {
  type GapVerdict,
  isBlocking,
  isFailure,
  type Verdict,
} from "../../core/research/verdict.ts";
import { researchOperations } from "../research.ts";
import { commitField, idField } from "./fields.ts";
import { defineTool } from "./tool.ts";

const { checkResearch, submitResearch } = researchOperations;

export const researchTools = {
  check_research: defineTool(
    { ...checkResearch.body.shape, commit: commitField.optional() },
    {
      description:
        "Check that research answers the open questions in `state`, and that every quote is found in its source. Give a commit to have files and commits looked up there; `files` of your own show only consistency. Nothing is recorded.",
      operation: checkResearch,
      readOnly: true,
      async run(calls, { commit, files, ...body }) {
        if (commit && files) {
          throw Problem.invalid("invalid-input", "Give commit or files, not both.");
        }
        const verdict = commit
          ? calls.checkResearchAtCommit({ body: { ...body, commit } })
          : calls.checkResearch({ body: { ...body, files } });
        return refusalsFirst(await verdict);
      },
    },
  ),

  submit_research: defineTool(
    { task_id: idField, research: submitResearch.body.shape.research },
    {
      description:
        "Hand in research for a task's gaps, which get_task lists with their sources. Answer with the source's sentences where you can: other wording must follow from them. The verdict is recorded, and attempts are limited. On `ask`, stop and put its questions to a person.",
      operation: submitResearch,
      readOnly: false,
      async run(calls, { task_id: id, ...body }) {
        return refusalsFirst(await calls.submitResearch({ params: { id }, body }));
      },
    },
  ),
};

/** `feedback` only says the gaps' hints again. */
function refusalsFirst({ feedback: _, gaps, ...verdict }: Verdict): object {
  const urgency = (gap: GapVerdict): number =>
    Number(isBlocking(gap)) + Number(gap.status === "open");
  const sorted = gaps.toSorted((a, b) => urgency(b) - urgency(a));
  return { ...verdict, gaps: sorted.map(failuresFirst) };
}

function failuresFirst(gap: GapVerdict): GapVerdict {
  const sources = gap.sources.toSorted((a, b) => Number(isFailure(b)) - Number(isFailure(a)));
  return { ...gap, sources };
}
