import { Command } from "@commander-js/extra-typings";
import type { Client } from "../../client/client.ts";
import { type Expected, type ReceiptFinding, unmetClaims } from "../../core/receipts/claims.ts";
import type { Statement } from "../../core/receipts/statement.ts";
import { readConfig, readDestination } from "../config.ts";
import { exitUnless } from "../exit.ts";
import { Git } from "../git/git.ts";
import { takeSnapshot } from "../git/snapshot.ts";
import { jsonOption } from "../options.ts";
import { indented, oneLine, printJson, show, table } from "../output.ts";
import { BAD_SIGNATURE, openReceipt, publicKeys } from "../receipts/open-receipt.ts";
import { clientFor } from "../service-client.ts";
import { Session } from "../session.ts";

const HELP = `
Keep a receipt outside the checkout, or ignored: a new file there changes the tree.

Examples:
  $ proofhouse receipt show task_5f3a9c01d2e4b876 > ../receipt.json
  $ proofhouse receipt keys > ../keys.json
  $ proofhouse receipt verify ../receipt.json --key ../keys.json --strict
  $ proofhouse receipt rotate`;

const receipt = new Command("receipt")
  .summary("get and verify the signed receipts of finished tasks")
  .addHelpText("afterAll", HELP);

receipt
  .command("show")
  .summary("print a finished task's receipt")
  .argument("<task>", "the task's id")
  .option("--json", "print the API's document, as it does anyway")
  .action(async (id) => {
    const { client } = await Session.open();
    printJson(await client.getReceipt({ params: { id } }));
  });

receipt
  .command("keys")
  .summary("print the service's public keys")
  .option("--json", "print the API's document, as it does anyway")
  .action(async () => printJson(await (await serviceClient()).listSigningKeys()));

receipt
  .command("rotate")
  .summary("sign with a new key from now on (root)")
  .addOption(jsonOption)
  .action(async (options) => {
    const keySet = await (await serviceClient()).rotateSigningKey();
    show(
      options,
      keySet,
      ({ keys }) => `Key ${keys[0]?.kid} signs from now on. Earlier receipts still verify.`,
    );
  });

receipt
  .command("verify")
  .summary("check that a receipt is authentic, and is for this checkout's files")
  .argument("<file>", "the receipt")
  .option("--key <file>", "the public keys, to verify offline (default: ask the service)")
  .option("--commit <rev>", "compare with this commit, not the working copy")
  .option("--strict", "also require that the task was verified")
  .option("--json", "print the result as JSON")
  .action(async (file, options) => {
    const git = await Git.open();
    const keys = await publicKeys(options.key, serviceClient);
    const statement = openReceipt(file, keys);
    const expected = {
      files: await filesOf(git, options.commit),
      repo: (await readDestination(git)).repo,
      strict: options.strict === true,
    };
    const findings = statement ? unmetClaims(statement, expected) : [BAD_SIGNATURE];
    show(options, { ok: findings.length === 0, findings, statement }, render);
    exitUnless(findings.length === 0);
  });

export default receipt;

/** Keys belong to the deployment, so this needs no repository. */
async function serviceClient(): Promise<Client> {
  return clientFor(await readConfig(await Git.find()));
}

async function filesOf(git: Git, revision: string | undefined): Promise<Expected["files"]> {
  if (revision === undefined) return takeSnapshot(git);
  const tree = await git.text(["rev-parse", `${await git.commit(revision)}^{tree}`]);
  return { tree, dirty_submodules: [] };
}

interface Verification {
  findings: ReceiptFinding[];
  statement?: Statement;
}

function render({ findings, statement }: Verification): string[] {
  if (!statement || findings.length > 0) {
    return ["The receipt is refused.", ...findings.map(({ message }) => `  ${oneLine(message)}`)];
  }
  const { task, verified, gates } = statement.predicate;
  const rows = gates
    .filter(({ required }) => required)
    .map(({ id, status, trust = "", evidence }) => [
      id,
      status,
      evidence ? `${evidence.trust} run by ${evidence.session}` : trust,
    ]);
  return [
    `The receipt holds: these files completed "${oneLine(task.task)}", ${verified ? "verified" : "unverified"}.`,
    ...indented(table(rows)),
  ];
}
