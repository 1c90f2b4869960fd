import { sign } from "@octokit/webhooks-methods";
import { type Hooked, SECRET } from "../../test/support/webhooks.ts";
import type { Bench } from "./bench.ts";

let jobs = 0;

/** Sends a signed delivery about a new job, and waits for its answer. */
export async function deliver(bench: Bench, repo: Hooked): Promise<unknown> {
  const id = ++jobs;
  const [event, payload] = repo.job("test", null, { id, run_id: id, head_sha: "a".repeat(40) });
  const body = JSON.stringify(payload);
  const headers = { "x-github-event": event, "x-hub-signature-256": await sign(SECRET, body) };
  return bench.request(undefined, `POST /v1/webhooks/github/${repo.team.repo}`, body, headers);
}
