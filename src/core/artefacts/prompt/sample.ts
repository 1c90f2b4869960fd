/** One piece of a pattern: a class, an escape, a group's opening or a character. */
const ATOM = /\[(?:\\.|[^\]\\])*\]|\\[pP]\{\w+\}|\\.|\((?:\?:|\?<\w+>)?|./sy;
const QUANTIFIER = /(?:([*?])|\+|\{(\d+)(?:,\d*)?\})\??/y;
const MAX_SAMPLE_LENGTH = 1000;

/**
 * A short text that the pattern is likely to match: the first of each choice, the fewest of each
 * repeat. `serial` stands in for `\d+`, so that ids differ. The caller checks the result.
 */
export function sampleOf(pattern: string, serial = 1): string {
  let position = 0;

  function read(syntax: RegExp): RegExpExecArray | null {
    syntax.lastIndex = position;
    const match = syntax.exec(pattern);
    position += match?.[0].length ?? 0;
    return match;
  }

  function group(): string {
    let text = "";
    let isFirstChoice = true;
    for (let atom = read(ATOM)?.[0]; atom && atom !== ")"; atom = read(ATOM)?.[0]) {
      if (atom === "|") isFirstChoice = false;
      const one = atom.startsWith("(") ? group() : sampleOfAtom(atom);
      const [quantifier, optional, least = "1"] = read(QUANTIFIER) ?? [];
      let piece = optional ? "" : one.repeat(Number(least));
      if (quantifier && one === "x") piece = piece && "example".padEnd(piece.length, "x");
      if (one === "1" && atom !== "1" && piece) piece = String(serial).padStart(piece.length, "0");
      if (atom === "\\s" && quantifier === "*") piece = " ";
      if (isFirstChoice) text = (text + piece).slice(0, MAX_SAMPLE_LENGTH);
    }
    return text;
  }

  return group();
}

const ESCAPES = new Map(Object.entries({ d: "1", s: " ", W: " ", n: "\n", t: "\t", b: "", B: "" }));

function sampleOfAtom(atom: string): string {
  if (atom === "^" || atom === "$") return "";
  if (atom === ".") return "x";
  if (atom.startsWith("[^")) return "x";
  if (atom.startsWith("[0-9")) return "1";
  if (atom.startsWith("[")) {
    return atom[1] === "\\" ? sampleOfAtom(atom.slice(1, 3)) : atom.charAt(1);
  }
  if (!atom.startsWith("\\")) return atom;
  const escaped = atom.charAt(1);
  return ESCAPES.get(escaped) ?? (/[a-z]/i.test(escaped) ? "x" : escaped);
}
