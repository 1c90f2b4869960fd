import type { Snapshot } from "../git/schemas.ts";
import { isSameName } from "../text.ts";
import type { Statement } from "./statement.ts";

export interface ReceiptFinding {
  code: "signature" | "other-repo" | "other-files" | "not-completed" | "not-verified";
  message: string;
}

export interface Expected {
  files: Pick<Snapshot, "tree" | "dirty_submodules">;
  /** One deployment signs for many repositories, each with maintainers of its own. */
  repo: string | undefined;
  strict: boolean;
}

/** Every way in which an authentic receipt fails to say that these files were finished. */
export function unmetClaims(
  { predicate }: Statement,
  { files, repo, strict }: Expected,
): ReceiptFinding[] {
  const findings: ReceiptFinding[] = [];
  if (repo !== undefined && !isSameName(repo, predicate.repo)) {
    findings.push({ code: "other-repo", message: `It is for ${predicate.repo}, not ${repo}.` });
  }
  if (predicate.tree !== files.tree) {
    const message = `It is for tree ${predicate.tree ?? "(none)"}, and these files are tree ${files.tree}.`;
    findings.push({ code: "other-files", message });
  }
  for (const path of files.dirty_submodules) {
    findings.push({
      code: "other-files",
      message: `The submodule ${path} has changes of its own.`,
    });
  }
  if (predicate.task.outcome !== "completed") {
    findings.push({
      code: "not-completed",
      message: `The task ended as ${predicate.task.outcome}.`,
    });
  }
  if (strict && !predicate.verified) {
    findings.push({ code: "not-verified", message: "The task was finished unverified." });
  }
  return findings;
}
