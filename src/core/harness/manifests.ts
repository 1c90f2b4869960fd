// Files that are harness in part: the scripts of a package.json, but not its dependencies.

import { parse as parseToml, stringify as stringifyToml } from "smol-toml";
import { isObject } from "../json.ts";
import { groupBy } from "../lists.ts";
import type { ToolName } from "./conventions.ts";

/** What one gate reads of a manifest. */
export interface Concern {
  tools: ReadonlySet<ToolName>;
  keys: ReadonlySet<string>;
  /** The scripts that it goes through, given those that the reference's package.json has. */
  scripts(known: string[]): string[];
}

/** One file's harness part. */
export interface Part {
  /** Equal for two texts exactly when their parts are. */
  of(text: string): string;
  /** The text `code`, with the part that `harness` has. */
  graft(code: string, harness: string): string;
}

interface Manifest {
  name: RegExp;
  /** The tools that read it, if not any tool that has `keys`. */
  tools?: ToolName[];
  part(concern: Concern, reference: string): Part;
}

type Table = Record<string, unknown>;

/** Cargo's switches for what is built, tested and linted. */
const CARGO_KEYS =
  "lints workspace.lints workspace.default-members package.autotests lib.test lib.doctest lib.harness test profile.test profile.dev";

/** A `#[cfg(test)] mod`, up to the brace in the first column that another item or the end follows. */
const RUST_TESTS =
  /^#\[cfg\((?:all\()?test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?mod \w+\s*(?:;|\{(?:.*\}$|[\s\S]*?(?:^\}(?=\s*(?:#\[|\/\/|(?:pub|fn|impl|mod|use|struct|enum|const|static|type|trait|async|macro_rules)\b))|$(?![\s\S]))))/gm;

const MANIFESTS: Manifest[] = [
  {
    name: /(^|\/)package\.json$/,
    part: ({ keys, scripts }, reference) => {
      const names = scripts(Object.keys(scriptsOf(reference)));
      const paths = [...names.map((name) => ["scripts", name]), ...[...keys].map((key) => [key])];
      const indent = /^[ \t]+/m.exec(reference)?.[0] ?? 2;
      const write = (table: Table): string => `${JSON.stringify(table, null, indent)}\n`;
      return keysOf(paths, (text) => JSON.parse(text || "{}"), write);
    },
  },
  {
    name: /(^|\/)pyproject\.toml$/,
    part: ({ keys }) =>
      keysOf(
        [...keys].map((key) => ["tool", key]),
        parseToml,
        stringifyToml,
      ),
  },
  {
    name: /(^|\/)setup\.cfg$/,
    part: ({ keys }) =>
      spansOf(
        new RegExp(String.raw`^\[(?:tool:)?(?:${[...keys].join("|")})\b.*(?:\r?\n(?!\[).*)*`, "gm"),
      ),
  },
  {
    name: /(^|\/)Cargo\.toml$/,
    tools: ["cargo test", "cargo build"],
    part: () =>
      keysOf(
        CARGO_KEYS.split(" ").map((key) => key.split(".")),
        parseToml,
        stringifyToml,
      ),
  },
  { name: /\.rs$/, tools: ["cargo test"], part: () => spansOf(RUST_TESTS) },
  {
    name: /(^|\/)pom\.xml$/,
    tools: ["maven"],
    part: () =>
      allBut(/<(dependencies|modules|parent|version|[\w.-]+\.version)>[\s\S]*?(?:<\/\1>|$)/g),
  },
  {
    name: /(^|\/)build\.gradle(\.kts)?$/,
    tools: ["gradle"],
    part: () => allBut(/^(dependencies|version) *(?:=.*|\{.*\}$|\{[\s\S]*?(?:^\}|$(?![\s\S])))/gm),
  },
];

export function isManifest(path: string): boolean {
  return MANIFESTS.some(({ name }) => name.test(path));
}

/** The kind of manifest that a file is, if the gate reads a part of it. */
export function manifestFor(path: string, { tools, keys }: Concern): Manifest | undefined {
  const manifest = MANIFESTS.find(({ name }) => name.test(path));
  const isRead = manifest?.tools?.some((tool) => tools.has(tool)) ?? keys.size > 0;
  return isRead ? manifest : undefined;
}

export function scriptsOf(packageJson = ""): Record<string, string> {
  try {
    const scripts = Object.entries(JSON.parse(packageJson).scripts);
    return Object.fromEntries(scripts.map(([name, text]) => [name, String(text)]));
  } catch {
    return {};
  }
}

/** Some keys of a JSON or TOML file. One that cannot be parsed is harness as a whole. */
function keysOf(
  paths: string[][],
  parse: (text: string) => unknown,
  write: (table: Table) => string,
): Part {
  function read(text: string): Table | undefined {
    try {
      const value = parse(text);
      return isObject(value) ? value : undefined;
    } catch {
      return undefined;
    }
  }
  const valueAt = (table: unknown, path: string[]): unknown =>
    path.reduce((value, key) => (isObject(value) ? value[key] : undefined), table);

  return {
    of(text) {
      const table = read(text);
      const values = paths.map((path) => [path, valueAt(table, path)]);
      return table ? JSON.stringify(values.filter(([, value]) => value !== undefined)) : text;
    },
    graft(code, harness) {
      const [own, theirs] = [read(code), read(harness)];
      if (!own || !theirs) return harness;
      for (const path of paths) {
        const value = valueAt(theirs, path);
        if (value === undefined && valueAt(own, path) === undefined) continue;
        let table = own;
        for (const key of path.slice(0, -1)) {
          if (!isObject(table[key])) table[key] = {};
          table = table[key] as Table;
        }
        const [key = ""] = path.slice(-1);
        if (value === undefined) delete table[key];
        else table[key] = value;
      }
      return write(own);
    },
  };
}

/** Some stretches of a text, which work as well at its end. */
function spansOf(spans: RegExp): Part {
  const of = (text: string): string =>
    (text.match(spans) ?? []).map((span) => span.trim()).join("\n\n");
  return {
    of,
    graft: (code, harness) =>
      `${code.replace(spans, "").trimEnd()}\n\n${of(harness)}`.trimEnd().concat("\n"),
  };
}

/** All of a text but some stretches, which are paired by the word that they start with. */
function allBut(spans: RegExp): Part {
  const byWord = (text: string): Map<string | undefined, RegExpExecArray[]> =>
    groupBy(text.matchAll(spans), ([, word]) => word);
  return {
    of: (text) => text.replace(spans, "").replace(/\s+/g, ""),
    graft(code, harness) {
      const [own, theirs] = [byWord(code), byWord(harness)];
      const paired = [...own].filter(([word, all]) => all.length === theirs.get(word)?.length);
      const kept = new Map(paired.map(([word, all]) => [word, all.values()]));
      return harness.replace(spans, (span, word) => kept.get(word)?.next().value?.[0] ?? span);
    },
  };
}
