import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import type { Visitor } from "../worker/surfaces/dashboard/visitor.ts";
import { tempFolder } from "./checkout.ts";
import { type CliOptions, runCli, startCli } from "./cli.ts";
import { Member } from "./team.ts";
import { eventually } from "./webhooks.ts";

/** Starts a command that sends its user to a page, and gives that page's path once it has. */
export async function untilBrowser(args: string[], options: CliOptions) {
  const child = startCli(args, { ...options, env: { ...options.env, BROWSER: "true" } });
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const ended = Promise.all([text(child.stdout), once(child, "close")]).then(
    ([stdout, [code]]) => ({ code, stdout, stderr }),
  );
  const path = await eventually(() => {
    expect(stderr).toMatch(/Opening .*\n/);
    return /Opening \w+:\/\/[^/]+(\S+)/.exec(stderr)[1];
  });
  return { path, said: stderr, ended };
}

/** Runs `proofhouse login` for a new user, and does what it asks in that person's browser. */
export async function loginThrough(visitor: Visitor, { url, repo }: { url: string; repo: string }) {
  const env = { HOME: tempFolder(), PROOFHOUSE_URL: url, PROOFHOUSE_REPO: repo };
  const { path, said, ended } = await untilBrowser(["login"], { env });
  await visitor.submit(path, { action: "grant", code: /: (\w{4}-\w{4})/.exec(said)[1] });
  const { code, stdout } = await ended;
  expect(code).toBe(0);
  const role = /\((\w+)\)\.$/m.exec(stdout)[1];
  const token = (await runCli(["login", "--print", role], { env })).stdout.trim();
  return { env, agent: new Member(url, repo, token) };
}
