import { Command } from "@commander-js/extra-typings";
import type { Audit, Counts } from "../../core/learnings/audit.ts";
import { plural } from "../../core/text.ts";
import { EXIT, exitUnless } from "../exit.ts";
import { jsonOption } from "../options.ts";
import { indented, oneLine, show, table } from "../output.ts";
import { Session } from "../session.ts";
import { examples, snapshotAt } from "./options.ts";

const UNUSED_SHOWN = 20;

export const statsCommand = new Command("stats")
  .summary("count the learnings")
  .addHelpText("after", examples("stats --json"))
  .addOption(jsonOption)
  .action(async (options) => {
    const { client } = await Session.open();
    show(options, await client.learningStats(), countLines);
  });

export const auditCommand = new Command("audit")
  .summary("find stale, contradictory, doubled and unused rows, and scopes that match no file")
  .option("--commit <rev>", "audit against this commit, not the working copy")
  .option("--strict", "exit 1 on a stale row, an empty scope or a contradiction")
  .addHelpText("after", examples("audit", "audit --commit origin/main --strict"))
  .addOption(jsonOption)
  .action(async (options) => {
    const session = await Session.open();
    const at = await snapshotAt(session, options.commit);
    const stats = await session.client.learningStats({ query: { audit: true, ...at } });
    const audit = stats.audit as Audit;
    const findings = findingLines(audit);
    const gaps = gapLines(audit);
    const all = [...findings, ...tidyingLines(audit)];
    show(options, stats, () => [...(all.length > 0 ? all : ["Nothing found."]), ...gaps]);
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

/** What misleads nobody, and so fails no strict audit. */
function tidyingLines({ near_duplicates, never_briefed }: Audit): string[] {
  const groupLines = near_duplicates.flatMap((rows) =>
    rows.map(({ id, statement }, at) => `${at ? "  as " : ""}${id}  ${oneLine(statement)}`),
  );
  const { count, rows } = never_briefed;
  const unusedLines = [
    ...rows.slice(0, UNUSED_SHOWN).map(({ id, statement }) => `${id}  ${oneLine(statement)}`),
    ...(count > UNUSED_SHOWN
      ? [`And ${count - UNUSED_SHOWN} more: proofhouse learn list --never-briefed`]
      : []),
  ];
  return [
    ...section("Near-duplicates, which share one place in a brief:", groupLines),
    ...section("Never in a brief:", unusedLines),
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
