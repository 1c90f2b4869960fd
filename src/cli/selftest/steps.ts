import { createHmac } from "node:crypto";
import { text } from "node:stream/consumers";
import pRetry, { AbortError } from "p-retry";
import { webhookPath } from "../../api/ci.ts";
import type { Client } from "../../client/client.ts";
import { randomHex } from "../../core/digest.ts";
import { type GitObject, type ObjectType, objectId } from "../../core/git/object.ts";
import { encodeTree } from "../../core/git/tree.ts";
import { toBytes } from "../../core/text.ts";
import { nodeTransport } from "../node-transport.ts";
import { openEnvelope } from "../receipts/open-receipt.ts";

/** The scratch repository, with root's client for it. */
export interface Trial {
  url: string;
  repo: string;
  client: Client;
}

interface Step {
  name: string;
  /** The step that must have passed first. */
  after?: string;
  /** What a pass shows. */
  shows: string;
  run(trial: Trial): Promise<void>;
}

const PATIENCE_SECONDS = 60;
const COMMAND = "exit 0";
const MODEL = `version: 1
gates:
  - { id: local, runs: ${COMMAND}, always: true }
  - { id: remote, runs: ${COMMAND}, job: remote, always: true }
`;

const model = gitObject("blob", toBytes(MODEL));
const folder = gitObject(
  "tree",
  encodeTree([{ name: "gates.yaml", mode: "100644", id: model.id }]),
);
const tree = gitObject("tree", encodeTree([{ name: ".proofhouse", mode: "40000", id: folder.id }]));
const who = "Proofhouse <selftest@proofhouse.invalid> 1700000000 +0000";
const commit = gitObject(
  "commit",
  toBytes(`tree ${tree.id}\nauthor ${who}\ncommitter ${who}\n\nTry the deployment\n`),
);
const snapshot = { tree: tree.id, head: commit.id, branch: "main" };

export const STEPS: readonly Step[] = [
  {
    name: "upload",
    shows: "Git objects are stored.",
    async run({ client }) {
      await client.upload([model, folder, tree, commit]);
      const pushed = await client.push({ body: { commit: commit.id, branches: ["main"] } });
      insist(pushed.trusted_tip === commit.id, "The commit did not become the trusted tip.");
    },
  },
  {
    name: "gate",
    after: "upload",
    shows: "A gate's run is recorded and judged.",
    async run({ client }) {
      insist(!(await passes(client, "local")), "The gate passed before it had run.");
      const run = { gate: "local", command: COMMAND, exit: 0, before: snapshot, after: snapshot };
      await client.recordGateRun({ body: run });
      insist(await passes(client, "local"), "The gate does not pass after a passing run.");
    },
  },
  {
    name: "webhook",
    after: "upload",
    shows: "A signed delivery is accepted.",
    run: deliverPassingJob,
  },
  {
    name: "queue",
    after: "webhook",
    shows: "Background work turns the delivery into a pass.",
    run: ({ client }) => soon(() => passes(client, "remote"), "The queue took no job"),
  },
  {
    name: "workflow",
    shows: "A Workflow takes a run to its end.",
    async run({ client }) {
      // Too large for the record, so the run's state goes through R2.
      const input = { padding: "x".repeat(100_000) };
      const nodes = { only: { type: "set", assign: [{ path: "result", value: "done" }] } };
      const policy = { allowNonInteractive: true };
      const graph = { schemaVersion: 2, name: "selftest", entry: "only", nodes, policy };
      const params = await client.startRun({ body: { graph, input } });
      const statusNow = async (): Promise<string> => (await client.getRun({ params })).status;
      await soon(async () => (await statusNow()) !== "running", "The run did not end");
      const status = await statusNow();
      insist(status === "completed", `The run ended as ${status}.`);
    },
  },
  {
    name: "receipt",
    after: "upload",
    shows: "A finished task's receipt verifies against the published keys.",
    async run({ client }) {
      const { id } = await client.startTask({ body: { task: "Try the deployment", ...snapshot } });
      const body = { outcome: "partial" as const, note: "It was only a trial." };
      const { receipt } = await client.finishTask({ params: { id }, body });
      const { keys } = await client.listSigningKeys();
      insist(receipt && openEnvelope(receipt, keys), "No published key signed the receipt.");
    },
  },
  {
    name: "delete",
    shows: "The scratch repository is gone.",
    async run({ client, repo }) {
      await client.deleteRepo().catch((error: Error) => {
        throw new Error(`${error.message} Run \`proofhouse repo delete ${repo} --yes\`.`);
      });
    },
  },
];

async function deliverPassingJob({ url, repo, client }: Trial): Promise<void> {
  const secret = randomHex(32);
  await client.setGithubWebhook({ body: { secret } });

  const repository = { id: 1, full_name: repo };
  const now = new Date().toISOString();
  const ended = { id: 1, head_sha: commit.id, status: "completed", conclusion: "success" };
  const events = {
    workflow_job: { ...ended, run_id: 1, name: "remote", completed_at: now },
    workflow_run: { ...ended, event: "push", head_repository: repository, updated_at: now },
  };
  for (const [event, content] of Object.entries(events)) {
    const body = JSON.stringify({ action: "completed", repository, [event]: content });
    const headers = {
      "content-type": "application/json",
      "x-github-event": event,
      "x-github-delivery": randomHex(16),
      "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
    };
    const target = new URL(url + webhookPath("github", repo));
    const answer = await nodeTransport().send({ method: "POST", url: target, headers, body });
    const said = (await text(answer.body)).slice(0, 300);
    insist(answer.status === 202, `The delivery was answered ${answer.status}: ${said}`);
  }
}

async function passes(client: Client, gate: string): Promise<boolean> {
  const { gates } = await client.judgeCompletion({ query: { commit: commit.id } });
  return gates.some(({ id, status }) => id === gate && status === "pass");
}

function soon(holds: () => Promise<boolean>, otherwise: string): Promise<void> {
  const look = async (): Promise<void> => {
    const isSo = await holds().catch((error) => Promise.reject(new AbortError(error)));
    insist(isSo, `${otherwise} within ${PATIENCE_SECONDS} seconds.`);
  };
  return pRetry(look, {
    retries: Number.POSITIVE_INFINITY,
    minTimeout: 50,
    maxTimeout: 1000,
    maxRetryTime: PATIENCE_SECONDS * 1000,
  });
}

function insist(holds: unknown, otherwise: string): void {
  if (!holds) throw new Error(otherwise);
}

function gitObject(type: ObjectType, data: Uint8Array): GitObject {
  return { id: objectId(type, data), type, data };
}
