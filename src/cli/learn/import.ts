import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { Command } from "@commander-js/extra-typings";
import { LINE_TOO_LONG, type LineError } from "../../core/learnings/json-lines.ts";
import type { ImportCounts } from "../../core/learnings/learning.ts";
import { MAX_IMPORT_LINE_BYTES } from "../../core/learnings/limits.ts";
import { isRuleFile } from "../../core/learnings/rule-files/file-scope.ts";
import { MIB } from "../../core/limits.ts";
import { plural, toBytes } from "../../core/text.ts";
import { exitUnless, usageError } from "../exit.ts";
import type { Git } from "../git/git.ts";
import { jsonOption } from "../options.ts";
import { oneLine, progress, show } from "../output.ts";
import { Session } from "../session.ts";
import { findExistingLedger } from "./existing-ledger.ts";
import { readSource, type Source } from "./import-source.ts";

const HELP = `
A .md or .mdc file is read as a rule file, whose bullets become conventions. Any other is read as
JSON Lines. With no file, it looks for this repository's ledger under ~/.claude/memory/multi-agent.
Good lines are imported and bad ones named (exit 1). Importing again adds nothing twice.

Examples:
  $ proofhouse learn import
  $ proofhouse learn import --rules --dry-run
  $ proofhouse learn import ledger.jsonl AGENTS.md`;

// Well under the service's limits, so that an import does not hold up the team's other calls.
const BATCH_ROWS = 2000;
const BATCH_BYTES = 4 * MIB;
const NEWLINE = toBytes("\n");

interface Imported extends ImportCounts {
  errors: (LineError & { file: string })[];
}

export const importCommand = new Command("import")
  .summary("import ledger files and rule files (maintainer)")
  .argument("[file...]", "files, or - for JSON Lines on stdin")
  .option("--rules", "every rule file of Claude Code, Cursor and Copilot here, and AGENTS.md")
  .option("--dry-run", "say what would be imported")
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async (named, { rules, dryRun: dry_run = false, json }) => {
    const session = await Session.open();
    const files = [...named, ...(rules ? await ruleFilesIn(session.git) : [])];
    if (files.length === 0) files.push(await findExistingLedger(session));
    // Every file is read before any is sent, so a mistyped name imports nothing.
    const sources = files.map((file) => readSource(session, file));

    const total: Imported = { added: 0, duplicates: 0, withdrawn: 0, errors: [] };
    const report: string[][] = [];
    for (const source of sources) {
      const imported = await send(session, source, dry_run);
      report.push(reportOn(source, imported, dry_run));
      addTo(total, imported);
    }
    progress("");
    show({ json }, { ...total, dry_run }, () => report.flat());
    exitUnless(total.errors.length === 0);
  });

async function ruleFilesIn(git: Git): Promise<string[]> {
  const paths = (await git.files()).filter(isRuleFile);
  const files = paths.map((path) => relative(".", join(git.root, path))).filter(existsSync);
  if (files.length === 0) throw usageError("This checkout has no rule files.");
  return files;
}

async function send(
  session: Session,
  { file, lines }: Source,
  dry_run: boolean,
): Promise<Imported> {
  const imported: Imported = { added: 0, duplicates: 0, withdrawn: 0, errors: [] };
  let batch: [line: number, content: Uint8Array][] = [];
  let bytes = 0;

  async function flush(): Promise<void> {
    const body = Buffer.concat(batch.flatMap(([, content]) => [content, NEWLINE]));
    const answer = await session.client.importLearnings({ query: { dry_run }, body });
    const errors = answer.errors.map((error) => {
      const [line = 0] = batch[error.line - 1] ?? [];
      return { ...error, file, line };
    });
    addTo(imported, { ...answer, errors });
    progress(`Importing ${file}: line ${batch.at(-1)?.[0]}`);
    batch = [];
    bytes = 0;
  }

  for (const [line, content] of lines) {
    if (content.length > MAX_IMPORT_LINE_BYTES) {
      imported.errors.push({ ...LINE_TOO_LONG, file, line });
      continue;
    }
    batch.push([line, content]);
    bytes += content.length;
    if (batch.length === BATCH_ROWS || bytes >= BATCH_BYTES) await flush();
  }
  await flush();
  imported.errors.sort((a, b) => a.line - b.line);
  return imported;
}

function addTo(total: Imported, part: Imported): void {
  total.added += part.added;
  total.duplicates += part.duplicates;
  total.withdrawn += part.withdrawn;
  total.errors = total.errors.concat(part.errors);
}

function reportOn(source: Source, imported: Imported, isDryRun: boolean): string[] {
  const { file, rules = [], skipped = [] } = source;
  const { added, duplicates, withdrawn, errors } = imported;
  const counts = [
    `${added} ${isDryRun ? "would be added" : "added"}`,
    duplicates > 0 && `${duplicates} already there`,
    withdrawn > 0 && `${withdrawn} withdrawn earlier and left so`,
    errors.length > 0 && plural(errors.length, "bad line"),
  ];
  const refused = new Set(errors.map(({ line }) => line));
  const previewed = isDryRun ? rules.filter(({ line }) => !refused.has(line)) : [];
  const details = [
    ...previewed.map(({ line, scope, statement }) => `line ${line} [${scope}] ${statement}`),
    ...errors.map(({ line, detail }) => `line ${line}: ${detail}`),
    ...(skipped.length > 0 ? [`Not bullets, so left out: line ${skipped.join(", ")}`] : []),
  ];
  const summary = `${oneLine(file)}: ${counts.filter(Boolean).join(", ")}.`;
  return [summary, ...details.map((detail) => `  ${oneLine(detail)}`)];
}
