import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Checkout } from "../../../support/checkout.ts";
import { createTeam } from "../../../support/team.ts";
import { eventually } from "../../../support/webhooks.ts";
import { Visitor } from "./visitor.ts";

test("open hands the browser a link that signs it in, and nothing of the token", async () => {
  const team = await createTeam();
  const checkout = Checkout.create({
    browser: '#!/bin/sh\n{ echo "$1"; env; } > "$0.part"; mv "$0.part" "$0.out"\n',
  });
  const BROWSER = join(checkout.root, "browser");
  chmodSync(BROWSER, 0o755);

  const { code } = await team.agent.cli(checkout, ["open", "commits"], { env: { BROWSER } });
  expect(code).toBe(0);
  const given = await eventually(() => readFileSync(`${BROWSER}.out`, "utf8"));
  expect(given).not.toContain(team.agent.token);

  const visitor = new Visitor(team);
  const { location } = await visitor.get(given.slice(team.url.length, given.indexOf("\n")));
  expect(location).toBe(`${visitor.home}/commits/${checkout.git("rev-parse", "HEAD")}`);
  expect((await visitor.get(location)).status).toBe(200);
});

test("with no browser it prints the link", async () => {
  const team = await createTeam();
  const env = { BROWSER: "no-such-browser" };
  const { code, stdout, stderr } = await team.reader.cli(undefined, ["open"], { env });
  expect([code, stderr]).toEqual([0, "No browser started. Open this link:\n"]);
  expect((await new Visitor(team).get(stdout.trim().slice(team.url.length))).status).toBe(303);
});

test.each([
  ["nowhere", "x"],
  ["settings", "x"],
])("open %s %s is wrong usage", async (...args) => {
  const team = await createTeam();
  expect((await team.reader.cli(undefined, ["open", ...args, "--print"])).code).toBe(2);
});
