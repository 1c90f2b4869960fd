import { Command } from "@commander-js/extra-typings";
import type { Client } from "../../client/client.ts";
import { brokenLink, EMPTY_LOG, type LogHead } from "../../core/chain.ts";
import { LostTexts } from "../../core/lost-texts.ts";
import { plural } from "../../core/text.ts";
import { exitUnless } from "../exit.ts";
import { progress, show } from "../output.ts";
import { eachItem } from "../paging.ts";
import { BAD_SIGNATURE, openReceipt, publicKeys } from "../receipts/open-receipt.ts";
import { Session } from "../session.ts";

const HELP = `
Whoever runs the service could rewrite the log and all its hashes. A receipt that you kept shows
that they did not, up to the moment that it was issued.

Examples:
  $ proofhouse audit verify
  $ proofhouse audit verify --receipt ../receipt.json --key ../keys.json`;

interface Audit {
  ok: boolean;
  /** The last event that the chain holds up to. */
  log: LogHead;
  /** The event that the receipt names, if one was given. */
  anchor?: LogHead;
  findings: string[];
}

const audit = new Command("audit")
  .summary("check the repository's event log")
  .addHelpText("afterAll", HELP);

audit
  .command("verify")
  .summary("recompute the log's hash chain, on this machine")
  .option("--receipt <file>", "also check that the log still holds what this receipt saw")
  .option("--key <file>", "the public keys for that receipt (default: ask the service)")
  .option("--json", "print the result as JSON")
  .action(async (options) => {
    const { client } = await Session.open();
    const keys = await publicKeys(options.key, () => client);
    const statement =
      options.receipt === undefined ? undefined : openReceipt(options.receipt, keys);
    const anchor = statement?.predicate.log;
    const { log, findings } = await walkLog(client, anchor);
    if (options.receipt !== undefined && !statement) findings.push(BAD_SIGNATURE.message);
    show(options, { ok: findings.length === 0, log, anchor, findings }, render);
    exitUnless(findings.length === 0);
  });

export default audit;

async function walkLog(client: Client, anchor?: LogHead): Promise<Pick<Audit, "log" | "findings">> {
  let log = EMPTY_LOG;
  const findings: string[] = [];
  const lost = new LostTexts();
  for await (const event of eachItem((cursor) => client.readLog({ query: { cursor } }))) {
    const fault = brokenLink(log, event);
    if (fault) return { log, findings: [...findings, fault] };
    log = { seq: event.seq, hash: event.hash };
    lost.see(event);
    if (log.seq === anchor?.seq && log.hash !== anchor.hash) {
      findings.push(
        `History was rewritten: event ${log.seq} is not the one that the receipt names.`,
      );
    }
    if (log.seq % 1000 === 0) progress(`Checked ${log.seq} events`);
  }
  if (anchor && log.seq < anchor.seq) {
    findings.push(
      `History was cut: the log ends at event ${log.seq}, and the receipt names ${anchor.seq}.`,
    );
  }
  return { log, findings: [...findings, ...lost.faults()] };
}

function render({ ok, log, anchor, findings }: Audit): string[] {
  progress("");
  if (!ok) return ["The log is refused.", ...findings.map((finding) => `  ${finding}`)];
  return [
    `The chain of ${plural(log.seq, "event")} holds. Its head is ${log.hash}.`,
    ...(anchor
      ? [`Its first ${plural(anchor.seq, "event")} are those that the receipt sealed.`]
      : []),
  ];
}
