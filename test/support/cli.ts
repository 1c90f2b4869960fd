import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { gitEnv, tempFolder } from "./checkout.ts";
import { CLI, NODE } from "./service.ts";

export interface CliOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Uint8Array;
}

const home = tempFolder();

/** The developer's own settings and CI's variables would change what the CLI does. */
export function cleanEnv(env: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  return { PATH: process.env.PATH, HOME: home, TMPDIR: process.env.TMPDIR, ...gitEnv, ...env };
}

/** Runs the built CLI as its own process. */
export function startCli(args: string[], { cwd = home, env, input }: CliOptions = {}) {
  const child = spawn(NODE, [CLI, ...args], { cwd, env: cleanEnv(env) });
  child.stdin.on("error", () => {}).end(input);
  return child;
}

/** The same, to its end. */
export async function runCli(args: string[], options?: CliOptions) {
  const child = startCli(args, options);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code: code as number, stdout, stderr, json: () => JSON.parse(stdout) };
}
