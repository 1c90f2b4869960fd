import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { envWithoutCredentials } from "./child-env.ts";
import { unjudgedError } from "./exit.ts";
import { warn } from "./output.ts";

const POLL_MS = 1500;
const PATIENCE_MINUTES = 10;

/** Whether a person is likely to be there. An agent's or a job's command must not wait for one. */
export function isAttended(): boolean {
  return process.stdin.isTTY || process.stderr.isTTY || !!process.env.BROWSER;
}

/** Sends the person to a page, and asks until what they did there gives an answer. */
export async function awaitInBrowser<T>(
  url: string,
  ask: () => Promise<T | undefined>,
): Promise<T> {
  warn(`${(await startBrowser(url)) ? "Opening" : "Open"} ${url}`);
  for (const deadline = Date.now() + PATIENCE_MINUTES * 60_000; Date.now() < deadline; ) {
    await sleep(POLL_MS);
    const answer = await ask();
    if (answer !== undefined) return answer;
  }
  const detail = `Nothing was decided on that page within ${PATIENCE_MINUTES} minutes.`;
  throw unjudgedError("no-decision", detail);
}

function browserCommand(): [string, ...string[]] {
  if (process.env.BROWSER) return [process.env.BROWSER];
  if (process.platform === "darwin") return ["open"];
  // Not `start`, which needs a shell that would read the link's percent signs.
  if (process.platform === "win32") return ["rundll32", "url.dll,FileProtocolHandler"];
  return ["xdg-open"];
}

export function startBrowser(url: string): Promise<boolean> {
  const [program, ...args] = browserCommand();
  // The browser outlives this command, and has no use for the token.
  const env = envWithoutCredentials();
  const child = spawn(program, [...args, url], { env, detached: true, stdio: "ignore" });
  child.unref();
  return once(child, "spawn").then(
    () => true,
    () => false,
  );
}
