import type { ObjectReader } from "../../../core/git/reader.ts";
import { judgeResearch } from "../../../core/research/judge.ts";
import { pinnedRepository } from "../../../core/research/repository.ts";
import type { ResearchSettings } from "../../../core/research/settings.ts";
import type { Submission } from "../../../core/research/submission.ts";
import type { TaskSources } from "../../../core/research/task-sources.ts";
import type { Verdict } from "../../../core/research/verdict.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";

export interface ResearchQuery {
  research: Submission;
  sources: TaskSources;
  commit: string | null;
  trustedTip: string | null;
  settings: ResearchSettings;
}

function researchVerdict(objects: ObjectReader, query: ResearchQuery): Verdict {
  const { research, sources, commit, trustedTip, settings } = query;
  return judgeResearch(research, sources, pinnedRepository(objects, commit, trustedTip), settings);
}

export const researchQueries = gitQueries("research", { researchVerdict });
