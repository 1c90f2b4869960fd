import type { Actor } from "../../../core/actor.ts";
import {
  type RuleFile,
  type RuleReport,
  readRuleFiles,
} from "../../../core/learnings/rule-files/import.ts";
import type { Repo } from "../../platform/repo.ts";
import { RuleFileStore } from "./store/rule-files.ts";

/** Makes the ledger say what these rule files now say. */
export async function importRuleFiles(
  repo: Repo,
  actor: Actor,
  { files, complete, dryRun }: { files: RuleFile[]; complete: boolean; dryRun: boolean },
): Promise<RuleReport[]> {
  const read = new Map(readRuleFiles(files).map((each) => [each.file, each]));
  const counts = await repo
    .write(RuleFileStore)
    .import(actor, { files: [...read.values()], complete, dryRun });
  return counts.map(([file, tallies]) => {
    const { rules = [], skipped = [], errors = [] } = read.get(file) ?? {};
    const preview = rules.map(({ line, scope, statement }) => ({ line, scope, statement }));
    return { file, ...tallies, skipped, errors, rules: dryRun ? preview : undefined };
  });
}
