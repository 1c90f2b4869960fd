import pLimit from "p-limit";
import type { OutputOf } from "../api/calls.ts";
import { KIB } from "../core/limits.ts";
import { noRuling, type Ruling, readRuling } from "../core/research/support/ruling.ts";
import { promptCommand } from "./agent-command.ts";

const AT_ONCE = 4;
const TIMEOUT_MINUTES = 5;
const MAX_REPLY_BYTES = 64 * KIB;

/** Has an `--exec` command rule on each case, in a process that sees no other. */
export async function ruleWith(
  command: string | undefined,
  listCases: () => Promise<OutputOf<"listCasesForTask">>,
): Promise<Ruling[] | undefined> {
  if (command === undefined) return undefined;
  const { instructions, cases } = await listCases();
  return pLimit(AT_ONCE).map(cases, async ({ id, prompt }) => {
    const reply = await promptCommand(command, `${instructions}\n\n${prompt}\n`, {
      env: { PROOFHOUSE_JUDGE: "1" },
      timeoutMs: TIMEOUT_MINUTES * 60_000,
      maxBytes: MAX_REPLY_BYTES,
    });
    if (!reply) return noRuling(id, `The command gave no reply in ${TIMEOUT_MINUTES} minutes.`);
    return "error" in reply ? noRuling(id, reply.error) : readRuling(id, reply.output);
  });
}
