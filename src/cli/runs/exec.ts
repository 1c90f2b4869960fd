import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Claim, ClaimAnswer } from "../../api/runs.ts";
import { toText } from "../../core/text.ts";
import { envWithoutCredentials } from "../child-env.ts";
import { pathWithin } from "../paths.ts";

const STDERR_TAIL_CHARS = 2000;
/** The longest that `setTimeout` can wait. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Job {
  command: string;
  root: string;
  runId: string;
  claim: Claim;
  signal: AbortSignal;
}

/** Gives a claim to a command, and makes an answer of what it does. Nothing if the lease ran out. */
export function answerWithCommand(job: Job): Promise<ClaimAnswer | undefined> {
  const { command, root, runId, claim, signal } = job;
  const cwd = resolve(root, claim.cwd ?? ".");
  if (pathWithin(root, cwd) === undefined || !existsSync(cwd)) {
    return Promise.resolve({
      error: `The node's cwd, ${claim.cwd}, is not a folder of the checkout.`,
    });
  }
  // Its own process group, so that what the shell starts can be ended with it.
  const detached = process.platform !== "win32";
  const child = spawn(command, { shell: true, cwd, detached, env: environment(runId, claim) });

  return new Promise((done) => {
    const finish = (answer: ClaimAnswer | undefined): void => {
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      end(child);
      done(answer);
    };
    const onAbort = (): void => finish({ error: "The worker was stopped." });
    const timer = setTimeout(
      () => finish(undefined),
      Math.min(claim.limits.timeoutMs, MAX_TIMER_MS),
    );
    signal.addEventListener("abort", onAbort);
    if (signal.aborted) onAbort();

    const chunks: Buffer[] = [];
    const reply = (): ClaimAnswer => ({ output: toText(Buffer.concat(chunks)) });
    let bytes = 0;
    let stderr = "";
    child.stdout.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      // The service will refuse it for its size, so the rest need not be waited for.
      if (bytes > claim.response.maxBytes + 2) finish(reply());
    });
    child.stderr.on("data", (chunk: Buffer) => {
      stderr = (stderr + chunk).slice(-STDERR_TAIL_CHARS);
    });
    child.on("error", (error) =>
      finish({ error: `The command could not start: ${error.message}` }),
    );
    child.on("close", (code, killedBy) => {
      const { output = "" } = reply();
      const said = (stderr || output.slice(-STDERR_TAIL_CHARS)).trim();
      if (code === 0) finish({ output: output.replace(/\r?\n$/, "") });
      else finish({ error: `The command ended with ${code ?? killedBy}. ${said}`.trim() });
    });
    // A command need not read its input.
    child.stdin.on("error", () => {}).end(inputOf(claim));
  });
}

/** A command takes one text, so the system prompt and the thread go before the prompt. */
function inputOf({ system, history, prompt }: Claim): string {
  const lines = history.map((message) => JSON.stringify(message));
  const earlier =
    lines.length > 0 && `Your conversation so far, one message a line:\n${lines.join("\n")}`;
  return `${[system, earlier, prompt].filter(Boolean).join("\n\n")}\n`;
}

function environment(runId: string, claim: Claim): NodeJS.ProcessEnv {
  return {
    // Whoever started the run wrote the prompt, and must not get the worker's token by asking.
    ...envWithoutCredentials(),
    PROOFHOUSE_RUN: runId,
    PROOFHOUSE_NODE: claim.nodeId,
    PROOFHOUSE_ATTEMPT: String(claim.attempt),
    PROOFHOUSE_TOOLS: claim.tools.join(","),
    PROOFHOUSE_NODE_MODEL: claim.model ?? "",
  };
}

function end(child: ChildProcess): void {
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  if (child.pid === undefined) return;
  try {
    process.kill(process.platform === "win32" ? child.pid : -child.pid);
  } catch {
    // It has already gone.
  }
}
