import { type Finding, type Screening, textOf } from "../../../core/learnings/screen.ts";
import type { Repo } from "../../platform/repo.ts";
import { meaningsOf } from "./meaning.ts";
import { RecallStore } from "./store/recall.ts";
import { VectorStore } from "./store/vectors.ts";

/** Marks the findings that the team has rejected before, in these words or in others. */
export async function screenFindings(repo: Repo, findings: readonly Finding[]): Promise<Screening> {
  const embedder = await repo.read(VectorStore).embedder();
  // Providers refuse an empty text.
  const meanings =
    embedder &&
    (await meaningsOf(
      repo,
      embedder,
      findings.map((each) => textOf(each) || "-"),
    ));
  return repo.read(RecallStore).screen(findings, meanings);
}
