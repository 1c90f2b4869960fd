import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { Command, Option } from "@commander-js/extra-typings";
import { lineage } from "../../core/git/paths.ts";
import { numberedLines } from "../../core/learnings/json-lines.ts";
import type { Row } from "../../core/learnings/row.ts";
import {
  draftRuleFiles,
  mayHoldExport,
  RULE_FORMATS,
  type RuleFormat,
  withBlock,
} from "../../core/learnings/rule-files/write.ts";
import { toText } from "../../core/text.ts";
import { usageError } from "../exit.ts";
import type { Git } from "../git/git.ts";
import { show, table } from "../output.ts";
import { resolveInside } from "../paths.ts";
import { Session } from "../session.ts";
import { writeWhole } from "../write-file.ts";

const HELP = `
jsonl goes to stdout. The other formats write files in the checkout, inside a marked block that
the next export replaces:
  claude   .claude/rules/proofhouse*.md
  cursor   .cursor/rules/proofhouse*.mdc
  copilot  .github/instructions/proofhouse*.instructions.md
  agents   AGENTS.md, in each folder that is a scope and at the root

Examples:
  $ proofhouse learn export > ledger.jsonl
  $ proofhouse learn export --format agents --dry-run`;

interface Edit {
  path: string;
  action: "create" | "update" | "delete";
  text: string;
}

export const exportCommand = new Command("export")
  .summary("export the active learnings")
  .addOption(new Option("--format <format>").choices(["jsonl", ...RULE_FORMATS]).default("jsonl"))
  .option("--dry-run", "say which files would change")
  .option("--json", "print the files that change, with their text")
  .addHelpText("after", HELP)
  .action(async ({ format, dryRun: dry_run = false, json }) => {
    const session = await Session.open();
    const lines = await session.client.exportLearnings();
    if (format === "jsonl") {
      return pipeline(lines, process.stdout, { end: false }).catch(unlessClosed);
    }

    const read = numberedLines(await buffer(lines));
    const rows = Array.from(read, ([, content]): Row => JSON.parse(toText(content)));
    const files = await planEdits(session.git, format, rows);
    for (const edit of dry_run ? [] : files) apply(session.git, edit);
    show({ json }, { files, dry_run }, () =>
      files.length === 0
        ? "The files are up to date."
        : table(
            files.map(({ action, path }) => [dry_run ? `would ${action}` : `${action}d`, path]),
          ),
    );
  });

/** A reader such as `head` may leave early. */
function unlessClosed(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}

async function planEdits(git: Git, format: RuleFormat, rows: Row[]): Promise<Edit[]> {
  const files = await git.files();
  const folders = new Set(files.flatMap((path) => lineage(path).slice(1, -1)));
  const drafts = draftRuleFiles(format, rows, folders);
  // Teams often keep these files out of git, and an earlier export must be found all the same.
  const ignored = await git.list(["ls-files", "-z", "-oi", "--exclude-standard", "--", ...PLACES]);
  const earlier = [...files, ...ignored].filter((path) => mayHoldExport(format, path));

  return [...new Set([...drafts.keys(), ...earlier])].sort().flatMap((path): Edit[] => {
    const file = join(git.root, path);
    const before = existsSync(file) ? readWhole(file) : undefined;
    const text = withBlock(path, before, drafts.get(path));
    if (text === (before ?? "")) return [];
    // It throws for a link out of the checkout, and must before any file is written.
    resolveInside(git.root, path);
    return [{ path, text, action: before === undefined ? "create" : text ? "update" : "delete" }];
  });
}

const PLACES = [".claude/rules", ".cursor/rules", ".github/instructions", "AGENTS.md"];

/** With its byte order mark, if it has one, because the text is written back. */
function readWhole(file: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch {
    throw usageError(`${file} cannot be read as UTF-8 text. Nothing was written.`);
  }
}

function apply(git: Git, { path, action, text }: Edit): void {
  const file = join(git.root, path);
  if (action === "create") writeWhole(file, text);
  else if (action === "delete") rmSync(file);
  // AGENTS.md is often a link to CLAUDE.md, and should stay one.
  else writeWhole(resolveInside(git.root, path), text, statSync(file).mode);
}
