import { createInterface } from "node:readline/promises";
import { answerError, type Interrupt } from "../../core/runs/offer.ts";
import { warn } from "../output.ts";

export function isTerminal(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** What typed text means as an answer. Text that means nothing goes as it is, to be refused. */
export function answerFrom({ kind }: Pick<Interrupt, "kind">, text: string): unknown {
  if (kind !== "confirm") return text;
  if (/^(?:y|yes|true)$/i.test(text.trim())) return true;
  return /^(?:n|no|false)$/i.test(text.trim()) ? false : text;
}

export function choicesOf({ kind, options = [] }: Interrupt): string {
  return { confirm: "yes | no", select: options.join(" | "), input: "TEXT" }[kind];
}

/** Asks until the answer suits the question. */
export async function askPerson(interrupt: Interrupt): Promise<unknown> {
  warn(`\n${interrupt.prompt}\n(${choicesOf(interrupt)})`);
  for (;;) {
    const value = answerFrom(interrupt, await readLine("> "));
    const error = answerError(interrupt, value);
    if (!error) return value;
    warn(error);
  }
}

export async function confirmed(question: string): Promise<boolean> {
  warn(question);
  return answerFrom({ kind: "confirm" }, await readLine("Go ahead? [y/N] ")) === true;
}

async function readLine(prompt: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return await terminal.question(prompt);
  } finally {
    terminal.close();
  }
}
