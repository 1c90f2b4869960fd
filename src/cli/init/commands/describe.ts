import { resolvePath } from "../../../core/git/paths.ts";
import type { Sources } from "../sources.ts";
import { type Kind, type Meaning, meaningOf, programsIn } from "./meaning.ts";
import * as programs from "./programs.ts";
import { fileIn, packageScript, recipe, shellScript } from "./recipes.ts";
import { linesOf, operandsOf, valuesOf, wordsOf } from "./shell.ts";
import { kindOfName, TASK_RUNNERS } from "./task-runners.ts";

const MAX_NESTING = 12;
const ASSIGNMENT = /^(\w+)=(.*)/s;
const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const MANAGER_FOLDER = /^(-C|--dir|--prefix|--cwd)$/;
const MANAGER_FILTER = /^(-F|--filter|--workspace|--include|--exclude|--from)$/;
const MANAGER_VALUES =
  /^(-C|--dir|--prefix|--cwd|-F|--filter|--workspace|--include|--exclude|--from)$/;
const EVERY_PACKAGE = /^(-r|--recursive|--workspaces|-ws|--ws|--parallel)$/;
const MAKE_VALUES = /^(-C|--directory|-f|--file)$/;
/** Flags that make a check another one, and flags that narrow it to some of its files. */
const SETTINGS = /^(-c|--config|--project|-m|-tags)$/;
const NARROWING =
  /^(-k|-p|--package|--manifest-path|--bin|--test|--example|-run|--exclude|--target)$/;

const FIXED_KINDS: [RegExp, Kind][] = [
  [programs.COMPARES_WITH_COMMIT, "compares"],
  [programs.INERT, "sets-up"],
  [programs.NEVER_ENDS, "never-ends"],
  [programs.SHIPS, "ships"],
  [programs.ASKS_THE_NETWORK, "asks-network"],
];

/** Says what commands do, seeing through the repository's own scripts, targets and recipes. */
export class Describer {
  readonly #sources: Sources;
  readonly #known = new Map<string, Meaning>();
  #depth = 0;

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  describe(text: string, cwd: string, env: Record<string, string> = {}): Meaning {
    const key = JSON.stringify([text, cwd, env]);
    const known = this.#known.get(key);
    if (known) return known;
    if (this.#depth >= MAX_NESTING) return meaningOf(text, "unknown");
    // A script that calls itself finds this.
    this.#known.set(key, meaningOf(text, "sets-up"));
    this.#depth++;
    const { words, variables } = withoutLaunchers(wordsOf(text).words);
    const meaning = this.#ofWords(words, cwd, { ...env, ...variables });
    this.#depth--;
    this.#known.set(key, meaning);
    return meaning;
  }

  #ofWords([path = "", ...args]: string[], cwd: string, env: Record<string, string>): Meaning {
    const program = path.replace(/^.*\//, "").replace(/^\$PREFIX|(?<=.)@.*/, "");
    const words = [program, ...args.filter((word) => !/^\+\w/.test(word))];
    const bare = words.join(" ");
    const fixed = FIXED_KINDS.find(([pattern]) => pattern.test(bare))?.[1];
    const isOwnFile = path.includes("/") && this.#sources.has(fileIn(cwd, path));
    if (fixed && !isOwnFile) return meaningOf(bare, fixed);

    const runner = TASK_RUNNERS.get(program)?.(words, env);
    if (runner) return programs.REWRITES.test(bare) ? { ...runner, kind: "rewrites" } : runner;
    if (isOwnFile) return this.#ofFile(words, fileIn(cwd, path), cwd);
    if (/^(make|just|task|rake|composer)$/.test(program)) return this.#ofRecipe(words, cwd);
    if (/^(run-[sp]|npm-run-all)$/.test(program)) {
      const calls = operandsOf(args, /^$/).map((name) => `npm run ${name}`);
      return this.#ofTask(bare, "check", calls.join("\n"), cwd);
    }
    const script = MANAGER.test(program) ? this.#ofPackageScript(words, cwd) : undefined;
    return script ?? this.#ofProgram(words, cwd);
  }

  #ofProgram(words: string[], cwd: string): Meaning {
    const [program = "", ...args] = words;
    const bare = words.join(" ");
    for (const [name, pattern] of programs.CHECKERS) {
      const tool = pattern.exec(bare)?.[0];
      if (!tool) continue;
      const rest = words.slice(tool.split(" ").length);
      const isFormatting = name === "format" && !programs.ONLY_LOOKS.test(bare);
      const kind = isFormatting || programs.REWRITES.test(bare) ? "rewrites" : "check";
      const settings = valuesOf(
        rest,
        /^v?ue-tsc$|^tsc$/.test(tool) ? /^(-p|--project)$/ : SETTINGS,
      );
      const family = [name, tool, ...settings].join(" ");
      return meaningOf(bare, kind, { name, family, scope: this.#scopeOf(tool, rest, cwd) });
    }
    if (programs.SETS_UP.test(bare)) return meaningOf(bare, "sets-up");

    const [first = ""] = operandsOf(args, /^(-r|--require|--import|--loader)$/);
    const isInterpreter = /^(sh|bash|node|tsx|ts-node|bun|python[\d.]*|ruby|php)$/.test(program);
    if (isInterpreter && this.#sources.has(fileIn(cwd, first))) {
      return this.#ofFile(words, fileIn(cwd, first), cwd);
    }
    if (isInterpreter && /^-[cep]$/.test(args[0] ?? "")) return meaningOf(bare, "unknown");
    const verb = /^[a-z][\w-]*$/.test(first) ? first : "";
    const family = `${program} ${verb}`.trim();
    const kind = programs.REWRITES.test(bare) ? "rewrites" : kindOfName(family);
    const isAsked = kind === "unknown" && args.includes("--check");
    return meaningOf(bare, isAsked ? "check" : kind, {
      name: program === "cargo" ? verb : program,
      family,
    });
  }

  #scopeOf(tool: string, args: string[], cwd: string): string[] {
    const paths = operandsOf(args, /^--ignore$/).flatMap((word) => {
      const path = resolvePath(cwd, word.replace(/\/\.\.\.$/, "")) ?? cwd;
      const exists = this.#sources.has(path) || this.#sources.hasFolder(path);
      return exists && path !== cwd ? path : [];
    });
    if (!tool.startsWith("cargo ")) return [...paths, ...valuesOf(args, /^(-k|-run)$/)];
    // In a workspace whose root is a package too, cargo takes only that one unless told otherwise.
    const manifest = this.#sources.text(fileIn(cwd, "Cargo.toml"));
    const isRootOnly =
      /^\[workspace\]/m.test(manifest) &&
      /^\[package\]|^default-members/m.test(manifest) &&
      !args.some((word) => word === "--workspace" || word === "--all");
    const targets = args.filter((word) => /^--(lib|bins|tests|examples|benches)$/.test(word));
    return [...(isRootOnly ? ["the root package"] : []), ...valuesOf(args, NARROWING), ...targets];
  }

  /** `undefined` if the package manager is asked for something other than a script. */
  #ofPackageScript(words: string[], cwd: string): Meaning | undefined {
    const [manager = "", ...args] = words;
    const bare = words.join(" ");
    const valued = manager === "npm" ? new RegExp(`^-w$|${MANAGER_VALUES.source}`) : MANAGER_VALUES;
    const operands = operandsOf(args, valued);
    const filters = [
      ...valuesOf(args, MANAGER_FILTER),
      ...(manager === "npm" ? valuesOf(args, /^-w$/) : []),
    ];
    if (operands[0] === "workspace") filters.push(...operands.splice(0, 2).slice(1));
    const isAcross =
      filters.length > 0 ||
      operands[0] === "workspaces" ||
      args.some((word) => EVERY_PACKAGE.test(word));
    const [name] = operands.filter((word) => !/^(run|run-script|workspaces|foreach)$/.test(word));
    if (!name || (manager === "bun" && args[0] === "test")) return undefined;
    const isExplicit = operands.includes("run") || operands.includes("run-script");
    if (!isExplicit && programs.SETS_UP.test(`${manager} ${name}`))
      return meaningOf(bare, "sets-up");

    if (isAcross) {
      const task = { name, family: `script ${name}`, scope: filters, isTask: true };
      return meaningOf(bare, kindOfName(name), { ...task, across: { script: name, filters } });
    }
    const folder = resolvePath(cwd, valuesOf(args, MANAGER_FOLDER)[0] ?? "") ?? cwd;
    const extra = args.slice(args.indexOf(name) + 1).filter((word) => word !== "--");
    const body = packageScript(this.#sources, folder, name);
    if (body !== undefined) {
      if (/no test specified/.test(body)) return meaningOf(bare, "sets-up");
      const task = this.#ofTask(bare, name, [body, ...extra].join(" "), folder);
      return { ...task, family: `script ${folder} ${name}` };
    }
    // Where there is no such script, all but npm run the program of that name.
    if (manager === "npm" || name === "test") return meaningOf(bare, "unknown");
    return this.describe(args.slice(args.indexOf(name)).join(" "), cwd);
  }

  #ofRecipe(words: string[], cwd: string): Meaning {
    const [program = "", ...args] = words;
    const bare = words.join(" ");
    const folder = resolvePath(cwd, valuesOf(args, /^(-C|--directory)$/)[0] ?? "") ?? cwd;
    const targets = operandsOf(args, MAKE_VALUES).filter(
      (word) => !/=|^(\d+|clean|run)$|^\$/.test(word),
    );
    if (targets.length > 1 && program !== "just") {
      const calls = targets.map((target) => `${program} ${target}`).join("\n");
      return this.#ofTask(bare, targets.join("-"), calls, folder);
    }
    const [target] = targets;
    const found = /^(make|just)$/.test(program)
      ? recipe(this.#sources, folder, { program, target })
      : undefined;
    const first = found && kindOfName(found.name) !== "unknown" ? found.name : undefined;
    const usual = program === "make" ? "build" : "test";
    const name = target ?? (args.includes("clean") ? "clean" : (first ?? usual));
    return {
      ...this.#ofTask(bare, name, found?.script ?? "", folder),
      family: `recipe ${folder} ${name}`,
    };
  }

  #ofFile(words: string[], file: string, cwd: string): Meaning {
    const stem = file.replace(/^.*\/|\.\w+$/g, "");
    const verb = words
      .slice(1)
      .find((word) => /^[a-z][\w-]*$/.test(word) && kindOfName(word) === "check");
    const name = kindOfName(stem) === "unknown" ? (verb ?? stem) : stem;
    const task = this.#ofTask(words.join(" "), name, shellScript(this.#sources, file) ?? "", cwd);
    const isInTests = task.kind === "unknown" && /(^|\/)tests?\//.test(file);
    return { ...task, kind: isInTests ? "check" : task.kind, family: `file ${file} ${verb ?? ""}` };
  }

  #ofTask(bare: string, name: string, body: string, cwd: string): Meaning {
    const parts = linesOf(body).map(({ text, isNested }) => {
      const part = this.describe(text, cwd);
      return isNested ? { ...part, isConditional: true } : part;
    });
    const task = meaningOf(bare, "unknown", { name, family: `task ${bare}`, isTask: true, parts });
    return { ...task, kind: kindOfTask(task) };
  }
}

/** What a task runs says more than its name, where it can be read. */
function kindOfTask(task: Meaning): Kind {
  const named = kindOfName(task.name);
  if (named !== "check" && named !== "unknown") return named;
  const has = (kind: Kind): boolean => task.parts.some((part) => part.kind === kind);
  const surely = (kind: Kind): boolean =>
    task.parts.some((part) => part.kind === kind && !part.isConditional);
  const spoiling = (["ships", "never-ends", "compares"] as const).find(surely);
  if (spoiling) return spoiling;
  if (has("check")) return "check";
  const isOnly = (kind: Kind): boolean =>
    has(kind) && programsIn(task).every((program) => program.kind === kind);
  if (surely("rewrites")) return "rewrites";
  return (["asks-network", "measures"] as const).find(isOnly) ?? named;
}

/** `CI=1 uv run --locked pytest -q` comes down to `pytest -q`. */
function withoutLaunchers(all: string[]): { words: string[]; variables: Record<string, string> } {
  const variables: Record<string, string> = {};
  let words = all;
  for (;;) {
    const [first = "", ...rest] = words;
    const [, name, value = ""] = ASSIGNMENT.exec(first) ?? [];
    const launcher = programs.LAUNCHER.exec(words.join(" ").replace(/^\$PREFIX/, ""))?.[0];
    if (name) {
      variables[name] = value;
      words = rest;
    } else if (launcher) {
      words = words.slice(launcher.split(" ").length);
      while (words[0]?.startsWith("-")) {
        words = words.slice(programs.LAUNCHER_FLAG_WITH_VALUE.test(words[0]) ? 2 : 1);
      }
    } else {
      return { words, variables };
    }
  }
}
