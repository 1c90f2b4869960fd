import { parse } from "shell-quote";

/** One command of a script, with any `|` or `||` that follows it. */
export interface Line {
  text: string;
  /** Inside an `if`, a loop or a function, so that it may not run, or run many times. */
  isNested: boolean;
}

const HEREDOC = /<<-?\s*["']?(\w+)["']?([^\n]*)\n.*?\n\s*\1(?=\n|$)/gs;
const TOKEN =
  /\\.|'[^']*'|"(?:[^"\\]|\\.)*"|`[^`]*`|(?<=^|\s)#[^\n]*|&&|[\n;()]|[^\\'"`#&\n;()]+|./gs;
const OPENS = /^(?:if|for|while|until|case)\s|\{$/;
const CLOSES = /^(?:fi|done|esac|\})(?:\s|$)/;
const KEYWORDS = /^(?:(?:if|elif|then|else|do|while|until|\{)(?:\s+|$))+/;

/** A script's commands in order, each as it was written. */
export function linesOf(script: string): Line[] {
  const joined = script.replace(HEREDOC, "<<$1$2").replace(/[ \t]*\\\n\s*/g, " ");
  const texts = [""];
  let brackets = 0;
  for (const [token] of joined.matchAll(TOKEN)) {
    if (token === "(") brackets++;
    if (token === ")") brackets = Math.max(0, brackets - 1);
    if (brackets === 0 && /^(&&|\n|;)$/.test(token)) texts.push("");
    else if (!/^#./.test(token)) texts[texts.length - 1] += token;
  }

  const lines: Line[] = [];
  let depth = 0;
  for (const whole of texts.map((text) => text.trim())) {
    if (CLOSES.test(whole)) {
      depth = Math.max(0, depth - 1);
      continue;
    }
    if (OPENS.test(whole.replace(/^(?:then|do|else)\s+/, ""))) depth++;
    const text = whole.replace(KEYWORDS, "");
    if (text && text !== "#") lines.push({ text, isNested: depth > 0 });
  }
  return lines;
}

/** A command's words up to its first operator, without their quotes, and that operator. */
export function wordsOf(text: string): { words: string[]; operator?: string } {
  const words: string[] = [];
  // The library refuses `${`, if it is not closed.
  const entries = parse(text.replace(/\$\{(\w+)\}|\$\{+/g, "$$$1"), (name) => `$${name}`);
  for (const entry of entries) {
    if (typeof entry === "string") words.push(entry);
    else if ("pattern" in entry) words.push(entry.pattern);
    else if ("op" in entry) return { words, operator: entry.op };
  }
  return { words };
}

/** The values that a command gives to any of some flags, as `--flag x` or `--flag=x`. */
export function valuesOf(words: readonly string[], flags: RegExp): string[] {
  return words.flatMap((word, at) => {
    const [flag = "", ...value] = word.split("=");
    if (!flags.test(flag)) return [];
    return value.length > 0 ? value.join("=") : (words[at + 1] ?? []);
  });
}

/** The words that are neither a flag nor the value of one of `valued`. */
export function operandsOf(words: readonly string[], valued: RegExp): string[] {
  return words.filter((word, at) => !word.startsWith("-") && !valued.test(words[at - 1] ?? ""));
}
