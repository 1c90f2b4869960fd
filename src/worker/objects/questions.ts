import { ciQuestions } from "../features/ci/git-queries.ts";
import { commitQuestions } from "../platform/object-store/queries.ts";
import { gateQuestions } from "../features/gates/git-queries.ts";
import { learningQuestions } from "../features/learnings/git-queries.ts";
import { researchQuestions } from "../features/research/git-queries.ts";
import { runQuestions } from "../features/runs/git-queries.ts";
import { upkeepQuestions } from "../features/backup/git-queries.ts";

export const questions = {
  ...commitQuestions,
  ...researchQuestions,
  ...learningQuestions,
  ...gateQuestions,
  ...ciQuestions,
  ...runQuestions,
  ...upkeepQuestions,
};
