import { Command } from "@commander-js/extra-typings";
import type { Audit, Counts } from "../../core/learnings/audit.ts";
import { plural } from "../../core/text.ts";
import { EXIT, exitUnless } from "../exit.ts";
import { jsonOption } from "../options.ts";
import { indented, oneLine, show, table } from "../output.ts";
import { Session } from "../session.ts";
import { examples, snapshotAt } from "./options.ts";

export const statsCommand = new Command("stats")
  .summary("count the learnings")
  .addHelpText("after", examples("stats --json"))
  .addOption(jsonOption)
  .action(async (options) => {
    const { client } = await Session.open();
    show(options, await client.learningStats(), countLines);
  });

export const auditCommand = new Command("audit")
  .summary("find stale rows, scopes that match no file, and likely contradictions")
  .option("--commit <rev>", "audit against this commit, not the working copy")
  .option("--strict", "exit 1 if anything is found")
  .addHelpText("after", examples("audit", "audit --commit origin/main --strict"))
  .addOption(jsonOption)
  .action(async (options) => {
    const session = await Session.open();
    const at = await snapshotAt(session, options.commit);
    const stats = await session.client.learningStats({ query: { audit: true, ...at } });
    const audit = stats.audit as Audit;
    const findings = findingLines(audit);
    const gaps = gapLines(audit);
    show(options, stats, () => [...(findings.length > 0 ? findings : ["Nothing found."]), ...gaps]);
    if (!options.strict) return;
    if (gaps.length > 0) process.exitCode = EXIT.unjudged;
    exitUnless(findings.length === 0);
  });

function countLines({ total, by_status, by_kind }: Counts): string[] {
  const { active, ...others } = by_status;
  const kinds = Object.entries(by_kind).map(([kind, count]) => `${count} ${kind}`);
  return table([
    ["active", String(active), `(${kinds.join(", ")})`],
    ...Object.entries({ ...others, total }).map(([name, count]) => [name, String(count)]),
  ]);
}

function findingLines({ stale, unmatched_scopes, contradictions }: Audit): string[] {
  const staleLines = (stale ?? []).flatMap(({ id, statement, citations }) => [
    `${id}  ${oneLine(statement)}`,
    ...citations
      .filter(({ freshness }) => freshness === "stale")
      .map(({ file, line, hint }) => `  ${oneLine(`${file}:${line}: ${hint}`)}`),
  ]);
  const scopeLines = (unmatched_scopes ?? []).map(
    ({ scope, rows, ids }) => `${oneLine(scope)}  ${plural(rows, "row")}: ${ids.join(" ")}`,
  );
  const pairLines = contradictions.flatMap(({ rows }) =>
    rows.map(({ id, statement }, side) => `${side ? "  vs " : ""}${id}  ${oneLine(statement)}`),
  );
  return [
    ...section("Stale, to be superseded or retracted:", staleLines),
    ...section("Scopes that match no file:", scopeLines),
    ...section("Likely contradictions:", pairLines),
  ];
}

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? [heading, ...indented(lines)] : [];
}

/** What the audit could not look at. */
function gapLines({ stale, unmatched_scopes, unchecked, truncated }: Audit): string[] {
  return [
    !stale && "Citations and scopes were not checked: run this in a checkout.",
    stale && !unmatched_scopes && "Scopes were not checked: the service lacks part of the tree.",
    unchecked > 0 &&
      `${plural(unchecked, "row")} could not be checked: cited files are unreadable.`,
    truncated && "There may be more. Settle these and audit again.",
  ].filter((line) => typeof line === "string");
}
