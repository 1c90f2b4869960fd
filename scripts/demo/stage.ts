import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { styleText } from "node:util";
import { Checkout, tempFolder } from "../../test/support/checkout.ts";
import { runCli } from "../../test/support/cli.ts";
import { ROOT_TOKEN, type Service } from "../../test/support/service.ts";

export const REPO = "demo/proofhouse";

/** The demo's service and checkout, and the way that it shows each command with its output. */
export class Stage {
  readonly service: Service;
  readonly checkout: Checkout;
  readonly tokens = new Map([["root", ROOT_TOKEN]]);
  readonly #files = tempFolder();

  constructor(service: Service, origin: string) {
    this.service = service;
    this.checkout = new Checkout(origin).clone();
  }

  chapter(title: string): void {
    console.log(`\n${styleText(["bold", "underline"], title)}`);
  }

  say(text: string): void {
    console.log(`\n${text}`);
  }

  /** Shows a command, runs it, and stops the demo unless it exits with `expected`. */
  async show(who: string, args: string[], expected = 0): Promise<string> {
    const words = args.map((arg) => (/\s/.test(arg) ? `"${arg}"` : arg));
    const line = `${who}$ proofhouse ${words.join(" ")}`.replaceAll(`${this.#files}/`, "");
    console.log(styleText("cyan", `\n  ${line}`));
    const { stdout, stderr } = await this.#run(who, args, expected);
    const output = `${stderr}${stdout}`.replaceAll(`${this.#files}/`, "").trimEnd();
    console.log(output.replace(/^(?=.)/gm, "  "));
    if (expected !== 0) console.log(styleText("yellow", `  (exit ${expected})`));
    return stdout;
  }

  /** Runs a command out of sight, for its document. */
  async ask<Document>(who: string, args: string[]): Promise<Document> {
    return (await this.#run(who, [...args, "--json"], 0)).json();
  }

  /** Repeats a command out of sight while it exits 1, as a check does until its webhook is read. */
  async waitFor(who: string, args: string[]): Promise<void> {
    for (let tries = 0; tries < 100 && (await this.#exec(who, args)).code === 1; tries++) {
      await setTimeout(200);
    }
  }

  /** Writes a file outside the checkout, where it changes no snapshot, and gives its path. */
  file(name: string, content: string | object): string {
    const path = join(this.#files, name);
    writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
    return path;
  }

  #exec(who: string, args: string[]): ReturnType<typeof runCli> {
    const env = {
      PROOFHOUSE_URL: this.service.url,
      PROOFHOUSE_REPO: REPO,
      PROOFHOUSE_TOKEN: this.tokens.get(who),
    };
    return runCli(args, { cwd: this.checkout.root, env });
  }

  async #run(who: string, args: string[], expected: number): ReturnType<typeof runCli> {
    const result = await this.#exec(who, args);
    if (result.code === expected) return result;
    const output = result.stderr + result.stdout;
    throw new Error(
      `proofhouse ${args.join(" ")} exited ${result.code}, not ${expected}:\n${output}`,
    );
  }
}

/** Stops the demo if what it has just said is not so. */
export function confirm(holds: boolean, claim: string): void {
  if (!holds) throw new Error(`The demo expected that ${claim}.`);
}
