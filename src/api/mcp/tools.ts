import { artefactTools } from "./artefacts.ts";
import { gateTools } from "./gates.ts";
import { learningTools } from "./learnings.ts";
import { researchTools } from "./research.ts";
import { reviewTools } from "./reviews.ts";
import { runTools } from "./runs.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: ReadonlyMap<string, Tool> = new Map(
  Object.entries({
    ...learningTools,
    ...artefactTools,
    ...researchTools,
    ...gateTools,
    ...runTools,
    ...reviewTools,
  }),
);
