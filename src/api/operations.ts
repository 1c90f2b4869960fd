import { artefactOperations } from "./artefacts.ts";
import { backupOperations } from "./backup.ts";
import { ciOperations } from "./ci.ts";
import { gateOperations } from "./gates.ts";
import { githubAppOperations } from "./github-app.ts";
import { harnessOperations } from "./harness.ts";
import { learningOperations } from "./learnings.ts";
import { objectOperations } from "./objects.ts";
import { overviewOperations } from "./overview.ts";
import { receiptOperations } from "./receipts.ts";
import { repoOperations } from "./repos.ts";
import { researchOperations } from "./research.ts";
import { reviewOperations } from "./reviews.ts";
import { runOperations } from "./runs.ts";
import { serviceOperations } from "./service.ts";
import { sessionOperations } from "./sessions.ts";
import { taskOperations } from "./tasks.ts";

/** Routes match in this order, so a fixed path comes before a parameter that would swallow it. */
export const operations = {
  ...serviceOperations,
  ...sessionOperations,
  ...repoOperations,
  ...objectOperations,
  ...artefactOperations,
  ...researchOperations,
  ...learningOperations,
  ...taskOperations,
  ...gateOperations,
  ...harnessOperations,
  ...ciOperations,
  ...githubAppOperations,
  ...runOperations,
  ...reviewOperations,
  ...overviewOperations,
  ...receiptOperations,
  ...backupOperations,
};

export type Operations = typeof operations;
export type OperationName = keyof Operations;
