import type { RecordContext } from "../../../platform/record/store.ts";
import { ResearchStore } from "./research.ts";

export interface ResearchStores {
  research: ResearchStore;
}

export function createResearchStores(context: RecordContext): ResearchStores {
  return { research: new ResearchStore(context) };
}
