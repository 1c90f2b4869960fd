import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { usageError } from "../exit.ts";
import { oneLine } from "../output.ts";
import type { Session } from "../session.ts";

const LEDGER_FILE = "learnings-ledger.jsonl";

/**
 * Where multi-agent-pipeline keeps this repository's ledger. Its format does not say how the
 * folder is named, so each name that the repository goes by is tried, with case and punctuation
 * set aside. A name that fits two folders is never guessed at.
 */
export async function findExistingLedger(session: Session): Promise<string> {
  const home = join(homedir(), ".claude", "memory", "multi-agent");
  const ledgerIn = (folder: string): string => join(home, folder, LEDGER_FILE);
  const folders = existsSync(home) ? readdirSync(home).filter((f) => existsSync(ledgerIn(f))) : [];

  for (const name of await namesOf(session)) {
    const alike = folders.filter((folder) => lettersOf(folder) === lettersOf(name));
    const [only, ...others] = folders.includes(name) ? [name] : alike;
    if (only && others.length === 0) return ledgerIn(only);
  }
  const seen = folders.length > 0 ? ` It has ledgers for: ${oneLine(folders.join(", "))}.` : "";
  throw usageError(
    `No ledger in ${home} is clearly this repository's.${seen} Name a file, or use --rules.`,
  );
}

/** The surest first. A linked worktree goes by the name of its main checkout. */
async function namesOf({ repo, checkout }: Session): Promise<string[]> {
  const name = basename(repo);
  if (!checkout) return [repo, name];
  const gitDir = resolve(checkout.root, await checkout.text(["rev-parse", "--git-common-dir"]));
  return [repo, basename(dirname(gitDir)), name, basename(checkout.root)];
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}
