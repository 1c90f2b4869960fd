import { sign } from "@octokit/webhooks-methods";
import { expect, test } from "vitest";
import { Hooked, minute } from "../support/webhooks.ts";

test("`webhook set` makes a secret that works, or takes one", async () => {
  const ci = await Hooked.create();
  const set = (flags: string[], input?: string) =>
    ci.team.maintainer.cli(undefined, ["webhook", "set", "github", ...flags], { input });
  const ping = async (secret: string) =>
    (await ci.signed("ping", "{}", { "x-hub-signature-256": await sign(secret, "{}") })).status;

  const made = await set([]);
  expect(made.stdout).toContain(`${ci.team.url}/v1/webhooks/github/${ci.team.repo}`);
  expect(await ping(/Secret +(\w+)/.exec(made.stdout)?.[1] as string)).toBe(202);

  const given = await set(["--secret-file", "-"], "\ufeffour own\r\n");
  expect(given.stdout).not.toContain("our own");
  expect(await ping("our own")).toBe(202);
  expect((await set(["--secret-file", "-"], "\n")).code).toBe(2);
});

test("the delivery log says why each report did or did not count", async () => {
  const model = `version: 1
gates:
  - { id: test, job: test, always: true }
  - { id: soak, job: soak, workflow: Nightly, always: true }
`;
  const ci = await Hooked.create({ files: { ".proofhouse/gates.yaml": model } });
  await ci.deliver(
    ["ping", {}],
    ci.event("ping", {}, { full_name: "other/repo" }),
    ["star", {}],
    ci.job("Test", "success"),
    ci.job("soak", "success"),
    ci.job("test", "success"),
    ci.job("test", "success"),
    ci.run("success"),
    ci.job("test", "success", { run_id: 2, completed_at: minute(3) }),
    ci.job("test", "failure", { run_id: 3 }),
    ci.run("failure", { id: 3, head_repository: { id: 2 } }),
    ci.push("master", "0".repeat(40), ci.head),
  );
  await ci.verdict();

  const log = (await ci.log()).reverse();
  expect(log.map(({ outcome, detail }) => `${outcome}: ${detail}`)).toEqual([
    "ignored: a ping: the URL and the secret are right",
    "ignored: a ping from other/repo, whose other deliveries will be refused",
    "ignored: `star` events say nothing about gates",
    "ignored: job `Test` matches no gate",
    "ignored: job `soak` ran in `CI`, but gate `soak` names the workflow `Nightly`",
    "counted: gate `test` passes: job `test` ended as `success`",
    `repeated: says the same as delivery ${log[5]?.id}`,
    "counted: gate `test` passes: job `test` ended as `success`",
    "waiting: gate `test` waits: job `test` passed; awaiting the end of workflow run 2",
    "ignored: run 3 is from a fork, so it never counts",
    "ignored: run 3 is from a fork, so it never counts",
    "counted: a push to `master`, while the trusted tip follows `main` (the setting default_branch)",
  ]);

  const first = await ci.team.reader.client.listDeliveries({ query: { limit: 6 } });
  const rest = await ci.team.reader.cli(undefined, [
    "webhook",
    "deliveries",
    "--json",
    "--cursor",
    `${first.next_cursor}`,
  ]);
  expect([...first.items, ...rest.json().items].reverse()).toEqual(log);

  const shown = await ci.team.agent.cli(ci.checkout, ["webhook", "deliveries", "--commit", "HEAD"]);
  expect(shown.stdout).toMatch(/workflow_job +\w{8} +ignored +job `Test` matches no gate/);
  expect(shown.stdout).not.toContain("ping");
});

test.each([
  [null, "has no gate model"],
  ["gates: [", "gate model is broken"],
])("a commit whose model is %j gives no evidence, and the log says so", async (model, detail) => {
  const ci = await Hooked.create({ upload: false });
  ci.head = ci.checkout.commit({ ".proofhouse/gates.yaml": model });
  await ci.team.agent.uploadAll(ci.checkout);
  await ci.deliver(ci.job("test", "success"), ci.run("success"));
  expect((await ci.verdict()).verified).toBe(false);
  expect((await ci.log())[0]?.detail).toContain(detail);
});
