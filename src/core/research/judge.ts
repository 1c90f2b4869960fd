import { compileGlobs } from "../glob.ts";
import { groupBy } from "../lists.ts";
import { Problem } from "../problem.ts";
import { isCircular } from "./circular.ts";
import { type CheckedFinding, type CheckedSource, closeGap } from "./closing.ts";
import { evidenceChecker } from "./evidence.ts";
import { withFeedback } from "./feedback.ts";
import { MAX_CITATIONS } from "./limits.ts";
import type { Repository } from "./repository.ts";
import { type ResearchSettings, researchSettingsSchema } from "./settings.ts";
import type { Gap } from "./state.ts";
import type { Source, Submission } from "./submission.ts";
import type { TaskSources } from "./task-sources.ts";
import { type CheckedCitation, isBlocking, type Verdict } from "./verdict.ts";

interface Citation {
  source: Source;
  gap: Gap;
  pointer: string;
  /** The finding's list of results, and this source's place in it. */
  results: CheckedSource[];
  at: number;
}

/** Decides which gaps a submission closes. It counts no attempts, so it never says `ask`. */
export function judgeResearch(
  submission: Submission,
  sources: TaskSources,
  repository: Repository,
  settings: ResearchSettings = researchSettingsSchema.parse({}),
): Verdict {
  assertWithinLimit(submission);
  const gapsById = new Map(sources.gaps.map((gap) => [gap.id, gap]));
  const findings = checkFindings(
    submission,
    gapsById,
    sourceChecker(sources, repository, settings),
  );
  const byGap = groupBy(findings, ({ gap }) => gap);

  const gaps = sources.gaps.map((gap) => closeGap(gap, byGap.get(gap.id) ?? []));
  const ignored = [...byGap.keys()].filter((id) => !gapsById.has(id));
  const verdict = gaps.some(isBlocking) ? "revise" : "proceed";
  return withFeedback({ verdict, kind: sources.kind, origin: sources.origin, gaps, ignored });
}

function assertWithinLimit({ findings }: Submission): void {
  if (findings.reduce((sum, { sources }) => sum + sources.length, 0) <= MAX_CITATIONS) return;
  const detail = `The research has more than the limit of ${MAX_CITATIONS} sources.`;
  throw Problem.tooLarge("too-many-citations", detail);
}

/** Citations of one file or commit are checked together, so that each is prepared only once. */
function checkFindings(
  { findings }: Submission,
  gaps: ReadonlyMap<string, Gap>,
  check: (citation: Citation) => CheckedSource,
): CheckedFinding[] {
  const citations: Citation[] = [];
  const checked = findings.map((finding, index) => {
    const gap = gaps.get(finding.gap);
    const results: CheckedSource[] = [];
    finding.sources.forEach((source, at) => {
      const pointer = `/findings/${index}/sources/${at}`;
      if (gap) citations.push({ source, gap, pointer, results, at });
    });
    return { ...finding, sources: results };
  });
  for (const together of groupBy(citations, subjectOf).values()) {
    for (const citation of together) citation.results[citation.at] = check(citation);
  }
  return checked;
}

function subjectOf({ source }: Citation): string {
  if (source.label !== "repo") return "";
  return "file" in source ? source.file : source.commit.slice(0, 7);
}

function sourceChecker(
  { entries }: TaskSources,
  repository: Repository,
  settings: ResearchSettings,
): (citation: Citation) => CheckedSource {
  const checkEvidence = evidenceChecker(entries);
  // A bare folder covers what is in it.
  const globs = settings.requirement_paths.flatMap((glob) => [glob, glob.replace(/\/?$/, "/**")]);
  const isRequirementPath = compileGlobs(globs);

  function lookUp(source: Source): CheckedCitation {
    if (source.label === "inference") return { code: "inference", origin: "caller", hint: "" };
    if (source.label === "evidence") return checkEvidence(source);
    return "file" in source ? repository.file(source) : repository.commit(source);
  }

  return ({ source, gap, pointer }) => {
    const { label } = source;
    const result = admit(lookUp(source), gap, settings);
    const isRequirement =
      label === "evidence" || ("file" in source && isRequirementPath(result.file ?? ""));
    return { verdict: { label, pointer, ...result }, isRequirement };
  };
}

/** A quote can be truly there and still prove nothing. */
function admit(result: CheckedCitation, gap: Gap, settings: ResearchSettings): CheckedCitation {
  if (result.code !== "verified") return result;
  if (isCircular(gap, result.match ?? "", result.excerpt)) {
    return { ...result, code: "circular", hint: "This is the question. Quote what answers it." };
  }
  if (settings.refuse_caller && result.origin === "caller") {
    const hint = "This repository takes no text that an agent supplied or committed on a branch.";
    return { ...result, code: "origin_refused", hint };
  }
  return result;
}
