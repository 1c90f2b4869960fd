import { spawn } from "node:child_process";
import { toText } from "../core/text.ts";
import { envWithoutCredentials } from "./child-env.ts";
import { HAS_GROUPS, tether } from "./tether.ts";

const STDERR_TAIL_CHARS = 2000;
const GRACE_SECONDS = 2;
/** The longest that `setTimeout` can wait. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface PromptOptions {
  cwd?: string;
  /** Added to this process's own environment, less its credentials. */
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  /** A longer reply will be refused for its size, so the rest of it is not waited for. */
  maxBytes: number;
  signal?: AbortSignal;
}

export type CommandReply = { output: string } | { error: string };

/** Gives a prompt to the stdin of an `--exec` command, and takes its stdout. Nothing if time ran out. */
export function promptCommand(
  command: string,
  prompt: string,
  { cwd, env, timeoutMs, maxBytes, signal }: PromptOptions,
): Promise<CommandReply | undefined> {
  const child = spawn(command, {
    shell: true,
    cwd,
    detached: HAS_GROUPS,
    // Somebody else wrote the prompt, and must not get our token by asking for it.
    env: { ...envWithoutCredentials(), ...env },
  });
  const processes = child.pid && tether(child.pid, { group: true, graceSeconds: GRACE_SECONDS });

  return new Promise((done) => {
    const finish = (answer: CommandReply | undefined): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", onAbort);
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      if (processes) processes.end();
      done(answer);
    };
    const onAbort = (): void => finish({ error: "The worker was stopped." });
    const timer = setTimeout(() => finish(undefined), Math.min(timeoutMs, MAX_TIMER_MS));
    signal?.addEventListener("abort", onAbort);
    if (signal?.aborted) onAbort();

    const chunks: Buffer[] = [];
    const stdout = (): string => toText(Buffer.concat(chunks));
    let bytes = 0;
    let stderr = "";
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      // The line ending that is dropped below does not count.
      if (bytes > maxBytes + 2) finish({ output: stdout() });
    });
    child.stderr.on("data", (chunk: Buffer) => {
      stderr = (stderr + chunk).slice(-STDERR_TAIL_CHARS);
    });
    child.on("error", (error) =>
      finish({ error: `The command could not start: ${error.message}` }),
    );
    child.on("close", (code, killedBy) => {
      const output = stdout();
      const said = (stderr || output.slice(-STDERR_TAIL_CHARS)).trim();
      if (code === 0) finish({ output: output.replace(/\r?\n$/, "") });
      else finish({ error: `The command ended with ${code ?? killedBy}. ${said}`.trim() });
    });
    // A command need not read its input.
    child.stdin.on("error", () => {}).end(prompt);
  });
}
