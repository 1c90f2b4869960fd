import { spawnSync } from "node:child_process";
import { sign } from "@octokit/webhooks-methods";
import { confirm, REPO, type Stage } from "./stage.ts";

export const TEST_FILE = "test/limits.test.mjs";
export const TEST_COMMAND = `node --test ${TEST_FILE}`;

/** Plays GitHub Actions: runs the job on a fresh clone, and delivers what GitHub would. */
export async function runCi(stage: Stage, hook: { url: string; secret: string }): Promise<void> {
  const { status } = spawnSync(TEST_COMMAND, { cwd: stage.checkout.clone().root, shell: true });
  const now = new Date().toISOString();
  const outcome = {
    run_attempt: 1,
    head_sha: stage.checkout.git("rev-parse", "HEAD"),
    head_branch: stage.checkout.git("branch", "--show-current"),
    status: "completed",
    conclusion: status === 0 ? "success" : "failure",
  };
  const events = {
    workflow_job: {
      ...outcome,
      id: 2,
      run_id: 1,
      name: "test",
      workflow_name: "CI",
      started_at: now,
      completed_at: now,
    },
    workflow_run: {
      ...outcome,
      id: 1,
      name: "CI",
      event: "push",
      head_repository: { id: 1 },
      updated_at: now,
    },
  };

  for (const [event, fields] of Object.entries(events)) {
    const repository = { id: 1, full_name: REPO };
    const body = JSON.stringify({ action: "completed", repository, [event]: fields });
    const headers = {
      "content-type": "application/json",
      "x-github-event": event,
      "x-hub-signature-256": await sign(hook.secret, body),
    };
    const response = await fetch(hook.url, { method: "POST", headers, body });
    confirm(response.ok, `the ${event} delivery is accepted`);
  }
}
