import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { tempFolder } from "./checkout.ts";

export const CLI = resolve(import.meta.dirname, "../../dist/proofhouse.cjs");
/** The Node that runs npm, which is the one that users have, and not the pinned one. */
export const NODE = process.env.npm_node_execpath ?? process.execPath;
export const ROOT_TOKEN = "root-token-for-tests";

/** A real `proofhouse serve`, for tests that restart it or set its environment. */
export class Service {
  url = "";
  /** All that it has printed. */
  output = "";
  readonly state = tempFolder();
  readonly #env: NodeJS.ProcessEnv;
  readonly #args: string[];
  #process: ChildProcess | undefined;

  constructor(env: NodeJS.ProcessEnv, args: string[] = []) {
    this.#args = args;
    this.#env = env;
  }

  static async start(env: NodeJS.ProcessEnv = {}, args: string[] = []): Promise<Service> {
    const service = new Service(env, args);
    await service.restart();
    return service;
  }

  /** Kills it, if it is running, and starts it again on the same state and port. */
  async restart(): Promise<void> {
    await this.kill();
    const child = spawn(NODE, [CLI, "serve", ...this.#args], {
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
      env: {
        ...process.env,
        PORT: this.url ? new URL(this.url).port : "0",
        PROOFHOUSE_STATE: this.state,
        PROOFHOUSE_ADMIN_TOKEN: ROOT_TOKEN,
        PROOFHOUSE_LOG: "debug",
        ...this.#env,
      },
    });
    this.#process = child;
    const since = this.output.length;
    this.url = await new Promise((resolve, reject) => {
      const onOutput = (chunk: Buffer) => {
        this.output += chunk;
        const errors = String(chunk).match(/^.*"level":"error".*$/gm) ?? [];
        for (const line of errors) console.error(line);
        const url = /serving at (\S+)\n/.exec(this.output.slice(since, since + 10_000))?.[1];
        if (url) resolve(url);
      };
      child.stdout.on("data", onOutput);
      child.stderr.on("data", onOutput);
      child.on("exit", () => reject(new Error(`The service stopped:\n${this.output}`)));
    });
  }

  get pid(): number {
    return this.#process?.pid as number;
  }

  /** `kill -9` of the process group, workerd included. */
  async kill(): Promise<void> {
    const child = this.#process;
    this.#process = undefined;
    if (!child?.pid || child.exitCode !== null || child.signalCode) return;
    process.kill(-child.pid, "SIGKILL");
    await once(child, "close");
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.kill();
  }
}
