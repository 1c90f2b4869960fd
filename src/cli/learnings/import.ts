import { existsSync, realpathSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import { Command } from "@commander-js/extra-typings";
import { isRuleFile } from "../../core/learnings/rule-files/file-scope.ts";
import type { RuleReport } from "../../core/learnings/rule-files/import.ts";
import { MIB } from "../../core/limits.ts";
import { plural } from "../../core/text.ts";
import { exitUnless, usageError } from "../exit.ts";
import type { Git } from "../git/git.ts";
import { forgetScopes } from "../hooks/scoped-files.ts";
import { readBytes, readText } from "../input.ts";
import { jsonOption } from "../options.ts";
import { oneLine, progress, show } from "../output.ts";
import { Session } from "../session.ts";
import { findExistingLedger } from "./existing-ledger.ts";
import { sendLedger } from "./send-ledger.ts";

const HELP = `
A .md, .mdc or .cursorrules file is read as a rule file, whose bullets and paragraphs become
conventions. Importing it again supersedes the rules that changed, and retracts those that have gone.
Any other file is read as JSON Lines. With no file, it looks for this repository's ledger under
~/.claude/memory/multi-agent. Good lines are imported and bad ones named (exit 1).

Examples:
  $ proofhouse learn import
  $ proofhouse learn import --rules --dry-run
  $ proofhouse learn import ledger.jsonl AGENTS.md`;

const RULE_FILE = /\.(?:md|mdc|markdown|cursorrules)$/i;
const MAX_LEDGER_FILE_BYTES = 1024 * MIB;
const COUNTS = ["added", "duplicates", "withdrawn", "superseded", "retracted"] as const;

export const importCommand = new Command("import")
  .summary("import ledger files and rule files (maintainer)")
  .argument("[file...]", "files, or - for JSON Lines on stdin")
  .option("--rules", "every rule file of Claude Code, Cursor and Copilot here, and AGENTS.md")
  .option("--dry-run", "say what would be imported")
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async (named, { rules = false, dryRun: dry_run = false, json }) => {
    const session = await Session.open();
    const paths = [...named, ...(rules ? await ruleFilesIn(session.git) : [])];
    if (paths.length === 0 && !rules) paths.push(await findExistingLedger(session));
    // Every file is read before any is sent, so a mistyped name imports nothing.
    const files = paths
      .filter((path) => RULE_FILE.test(path))
      .map((path) => ({ file: placeOf(session, path), text: readText(path, MIB) }));
    const ledgers = paths
      .filter((path) => !RULE_FILE.test(path))
      .map((file) => ({ file, bytes: readBytes(file, MAX_LEDGER_FILE_BYTES) }));

    const reports: RuleReport[] = [];
    if (files.length > 0 || rules) {
      const body = { files, complete: rules };
      reports.push(...(await session.client.importRuleFiles({ query: { dry_run }, body })).files);
      if (reports.length === 0) throw usageError("This checkout has no rule files.");
    }
    for (const { file, bytes } of ledgers) {
      const imported = await sendLedger(session, file, bytes, dry_run);
      reports.push({ file, ...imported, superseded: 0, retracted: 0, skipped: [] });
    }
    progress("");
    if (session.checkout) forgetScopes(session.checkout);

    const totals = COUNTS.map((name) => [name, reports.reduce((sum, each) => sum + each[name], 0)]);
    const errors = reports.flatMap(({ file, errors }) =>
      errors.map((error) => ({ ...error, file })),
    );
    const skipped = reports.flatMap(({ file, skipped }) => skipped.map((line) => ({ file, line })));
    show({ json }, { ...Object.fromEntries(totals), errors, skipped, dry_run }, () =>
      reports.flatMap((report) => reportOn(report, dry_run)),
    );
    exitUnless(errors.length === 0);
  });

/** The root's first, since the brief opens with the always-on rules in the order that they came. */
async function ruleFilesIn(git: Git): Promise<string[]> {
  const depthOf = (path: string): number => path.split("/").length;
  const paths = (await git.files()).filter(isRuleFile).sort((a, b) => depthOf(a) - depthOf(b));
  return paths.map((path) => relative(".", join(git.root, path))).filter(existsSync);
}

/** A rule file's path from the root, which decides its scope and tells its next import from another's. */
function placeOf({ checkout }: Session, file: string): string {
  const folder = resolve(file, "..");
  const path = join(existsSync(folder) ? realpathSync(folder) : folder, basename(file));
  return relative(checkout?.root ?? ".", path).replaceAll(sep, "/");
}

function reportOn(report: RuleReport, isDryRun: boolean): string[] {
  const { file, rules = [], skipped, added, duplicates, withdrawn, errors } = report;
  const would = isDryRun ? "would be " : "";
  const counts = [
    `${added} ${would}added`,
    report.superseded > 0 && `${report.superseded} ${would}superseded`,
    report.retracted > 0 && `${report.retracted} ${would}retracted`,
    duplicates > 0 && `${duplicates} already there`,
    withdrawn > 0 && `${withdrawn} withdrawn earlier and left so`,
    errors.length > 0 && plural(errors.length, "bad line"),
  ];
  const details = [
    ...rules.map(({ line, scope, statement }) => `line ${line} [${scope}] ${statement}`),
    ...errors.map(({ line, detail }) => `line ${line}: ${detail}`),
    ...(skipped.length > 0 ? [`No rule by itself, so left out: line ${skipped.join(", ")}`] : []),
  ];
  const summary = `${oneLine(file)}: ${counts.filter(Boolean).join(", ")}.`;
  return [summary, ...details.map((detail) => `  ${oneLine(detail)}`)];
}
