import { once } from "node:events";
import { createServer, request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { createTeam, Member } from "../support/team.ts";

const statuses = ({ steps }) => steps.map(({ name, status }) => `${name} ${status}`).join(", ");

test("a sound deployment passes every step, and keeps no repository", async () => {
  const { root } = await createTeam();
  const { code, json } = await root.cli(undefined, ["selftest", "--json"]);
  expect(statuses(json()), JSON.stringify(json())).toBe(
    "upload pass, gate pass, webhook pass, queue pass, workflow pass, receipt pass, delete pass",
  );
  expect(code).toBe(0);
  expect((await new Member(root.url, json().repo, root.token).http("GET R")).status).toBe(404);
});

test("a firewall that stops webhooks is named, and the rest is still tried", async () => {
  const { root } = await createTeam();
  const firewall = createServer((incoming, response) => {
    const { url, method, headers } = incoming;
    if (url.startsWith("/v1/webhooks/")) return response.writeHead(403).end("Blocked by policy");
    const onward = request(root.url + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward);
  });
  await once(firewall.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void firewall.close());

  const url = `http://127.0.0.1:${firewall.address().port}`;
  const { code, stdout } = await root.cli(undefined, ["selftest", "--url", url]);
  expect(stdout).toMatch(/^fail +webhook +.*403: Blocked by policy\nskipped +queue/m);
  expect(stdout).toMatch(/^pass +delete/m);
  expect(code).toBe(1);
});

test("it needs the root token", async () => {
  const { maintainer } = await createTeam();
  const { code, stderr } = await maintainer.cli(undefined, ["selftest"]);
  expect([code, stderr]).toEqual([2, expect.stringContaining("root token")]);
});
