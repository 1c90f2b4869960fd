import { Cache } from "../cache.ts";
import { findEntry, readFile } from "../git/files.ts";
import { resolvePath } from "../git/paths.ts";
import type { ObjectSource } from "../git/reader.ts";
import { MIB } from "../limits.ts";
import {
  isInSourceFolder,
  isTestPath,
  TOOL_NAMES,
  type ToolName,
  toolNamed,
} from "./conventions.ts";
import { makeRecipes } from "./makefile.ts";
import { scriptsOf } from "./manifests.ts";
import { simpleCommands } from "./shell-words.ts";

/** What a command goes through, as far as its text and the files that it calls can tell. */
export interface Route {
  tools: Set<ToolName>;
  /** Scripts that it runs, and configuration that it names. */
  files: Set<string>;
  /** The names of the package.json scripts that it runs. */
  scripts: Set<string>;
  /** It runs something that we cannot see into, which may be any tool. */
  opaque: boolean;
  namesTests: boolean;
  /** It runs only the tests that have changed or are not cached, so counts cannot be compared. */
  selective: boolean;
  /** It starts with a script that the tree does not have. */
  absent: boolean;
  /** A file on the way has not been uploaded. */
  incomplete: boolean;
}

const MAX_FOLLOWED = 200;

const set = (words: string): Set<string> => new Set(words.split(" "));
/** Words that stand before the program: the shell's own, and programs that only start another. */
const PREFIXES = set(
  "! { } if then else elif do while until time exec env command nice timeout cross-env dotenv xvfb-run npx pnpx bunx uvx nyc c8",
);
const LAUNCHERS = set("uv poetry pdm pipenv hatch rye bundle coverage");
const PLUMBING = set(
  ": [ [[ fi done esac for case true false test echo printf exit set unset export trap umask rm rimraf mkdir cp mv ln touch cat tee grep sed awk sort head tail wc tr cut diff cmp sleep git ls pwd which chmod pip pip3",
);
const PACKAGE_MANAGERS = set("npm pnpm yarn bun");
const SCRIPT_RUNNERS = set("npm-run-all run-s run-p concurrently");
const SHELLS = set("sh bash zsh dash . source");
const INTERPRETER = /^(node|tsx|ts-node|deno|ruby|perl|php|python[\d.]*)$/;
const TAKES_VALUE =
  /^(--(with|group|extra|package|python|env-file|rcfile|source|import|require|loader)|-[prWX])$/;
const NAMES_CONFIG =
  /^(--(config(-file)?|project|ignore-path|rcfile|require|import|setupFiles\w*|globalSetup|test-global-setup)|-[cpr])$/;
const ACROSS_PACKAGES = /^(-r|--recursive|-ws?|--workspaces?|--filter|-F|workspaces?)(=|$)/;
const SELECTIVE =
  /^(affected|--(affected|changed\w*|onlyChanged|testmon|lf|last-failed|picked|shard))(=|$)/;

const BY_COMMAND = new Map(
  TOOL_NAMES.flatMap((name) => toolNamed(name).commands.map((command) => [command, name] as const)),
);

/** Every verdict asks again about the same base. */
const routes = new Cache<Route>(MIB);

/** Follows commands through a tree's package scripts, makefiles and shell scripts. */
export function routeOf(objects: ObjectSource, tree: string, commands: string[], cwd = ""): Route {
  const key = JSON.stringify([tree, commands, cwd]);
  const route = routes.get(key) ?? follow(objects, tree, commands, cwd);
  return route.incomplete
    ? route
    : routes.set(key, route, 100 * (route.files.size + route.scripts.size));
}

function follow(objects: ObjectSource, tree: string, commands: string[], cwd: string): Route {
  const route: Route = {
    tools: new Set(),
    files: new Set(),
    scripts: new Set(),
    opaque: commands.length === 0,
    namesTests: false,
    selective: false,
    absent: false,
    incomplete: false,
  };
  const followed = new Set<string>();

  function read(path: string): string | undefined {
    const file = readFile(objects, tree, path);
    route.incomplete ||= file.status === "unavailable";
    return file.status === "ok" ? file.text : undefined;
  }

  function fileAt(folder: string, word = ""): string | undefined {
    const path = resolvePath(folder, word);
    const entry = path && findEntry(objects, tree, path);
    return entry && entry.kind !== "tree" ? path : undefined;
  }

  function script(text: string, start: string): void {
    const key = `${start}\0${text}`;
    if (followed.has(key)) return;
    followed.add(key);
    route.opaque ||= followed.size > MAX_FOLLOWED;
    let folder = start;
    for (const words of followed.size > MAX_FOLLOWED ? [] : simpleCommands(text)) {
      if (words[0] === "cd") folder = resolvePath(folder, words[1] ?? "") ?? folder;
      else command(words, folder);
    }
  }

  function command(words: string[], folder: string): void {
    const start = words.findIndex((word, at) => !isBeforeProgram(word, words[at - 1]));
    if (start === -1) return;
    if (words.slice(0, start).some((word) => BY_COMMAND.get(word) === "nyc"))
      route.tools.add("nyc");
    const [word = "", ...args] = words.slice(start);
    const name = word.slice(word.lastIndexOf("/") + 1).replace(/@.*/, "");
    const plain = args.filter((arg) => !/^[-+]/.test(arg));
    route.selective ||= args.some((arg) => SELECTIVE.test(arg));

    const tool = BY_COMMAND.get(`${name} ${plain[0]}`) ?? BY_COMMAND.get(name);
    const own = word.includes("/") && fileAt(folder, word);
    if (own && !/^(mvnw|gradlew)$/.test(name)) runFile(own, folder);
    else if (LAUNCHERS.has(name)) launch(name, args, folder);
    else if (tool) useTool(tool, args, folder);
    else if (PACKAGE_MANAGERS.has(name)) packageManager(args, folder);
    else if (SCRIPT_RUNNERS.has(name)) runSeveral(args, folder);
    else if (name === "make") make(args, folder);
    else if (SHELLS.has(name)) shell(args, folder);
    else if (INTERPRETER.test(name)) interpreter(args, folder);
    else if (PLUMBING.has(name)) route.namesTests ||= plain.some(isTestPath);
    else route.opaque = true;
  }

  function useTool(tool: ToolName, args: string[], folder: string): void {
    route.tools.add(tool);
    route.opaque ||= toolNamed(tool).opaque === true;
    route.selective ||= toolNamed(tool).caches === true;
    namedConfigs(args, folder);
  }

  function namedConfigs(args: string[], folder: string): void {
    const words = args.flatMap((arg) => (arg.startsWith("--") ? arg.split("=") : arg));
    for (const [at, word] of words.entries()) {
      const path = NAMES_CONFIG.test(word) && fileAt(folder, words[at + 1]);
      if (path && !isInSourceFolder(path)) route.files.add(path);
    }
  }

  function launch(name: string, args: string[], folder: string): void {
    if (name === "coverage") route.tools.add("coverage");
    const at = args.findIndex((arg) => arg === "run" || arg === "exec");
    const rest = args.slice(at + 1);
    const isPython = name === "coverage" || rest[0]?.endsWith(".py");
    if (at !== -1) (isPython ? interpreter : command)(rest, folder);
  }

  function runFile(path: string, folder: string): void {
    // `node src/cli.js --self-test` runs the code under test, which the cross-check must keep.
    const isCode = isInSourceFolder(path) && !isTestPath(path);
    const text = isCode || /\.(?!(ba|z)?sh$)\w+$/.test(path) ? undefined : read(path);
    if (!isCode) route.files.add(path);
    route.namesTests ||= isTestPath(path);
    if (text === undefined || /^#!(?!.*sh\b)/.test(text)) route.opaque = true;
    else script(text, folder);
  }

  function shell(args: string[], folder: string): void {
    const inline = args.findIndex((arg) => /^-\w*c$/.test(arg));
    const path = fileAt(
      folder,
      args.find((arg) => !arg.startsWith("-")),
    );
    if (inline !== -1) script(args[inline + 1] ?? "", folder);
    else if (path && !args.includes("-n")) runFile(path, folder);
    else route.opaque ||= !args.some((arg) => arg.endsWith("/activate") || arg === "-n");
  }

  function interpreter(args: string[], folder: string): void {
    const at = args.findIndex((arg, at) => !isBeforeProgram(arg, args[at - 1]));
    const flags = at === -1 ? args : args.slice(0, at);
    const path = fileAt(folder, args[at]) ?? fileAt(folder, `${args[at]}.js`);
    if (flags.includes("--check")) return;
    namedConfigs(flags, folder);
    if (flags.includes("-m")) command(args.slice(at), folder);
    else if (args.includes("--test")) route.tools.add("node:test");
    else if (flags.includes("--run")) runScript(args[at] ?? "", folder);
    else if (path) runFile(path, folder);
    else route.opaque = true;
  }

  function packageManager(args: string[], start: string): void {
    route.tools.add("npm");
    const end = args.includes("--") ? args.indexOf("--") : args.length;
    const moved = args.findIndex((arg) => /^(--prefix|-C|--dir|--cwd)$/.test(arg));
    const folder = (moved !== -1 && resolvePath(start, args[moved + 1] ?? "")) || start;
    const words = args.filter(
      (arg, at) => !arg.startsWith("-") && (moved === -1 || at !== moved + 1),
    );
    const [verb = "install", name = ""] = words;
    if (args.slice(0, end).some((arg) => ACROSS_PACKAGES.test(arg))) route.opaque = true;
    else if (/^(exec|x|dlx)$/.test(verb)) command(args.slice(args.indexOf(verb) + 1), folder);
    else if (/^run(-script)?$/.test(verb)) runScript(name, folder, args.slice(end + 1));
    else if (/^(t|test)$/.test(verb)) runScript("test", folder, args.slice(end + 1));
    else if (Object.hasOwn(scriptsIn(folder), verb)) runScript(verb, folder);
    else if (!/^(ci|i|install|audit)$/.test(verb)) command(args.slice(args.indexOf(verb)), folder);
  }

  function scriptsIn(folder: string): Record<string, string> {
    return scriptsOf(read(resolvePath(folder, "package.json") ?? ""));
  }

  function runScript(name: string, folder: string, args: string[] = []): void {
    const scripts = scriptsIn(folder);
    route.absent ||= followed.size === 1 && !route.incomplete && !Object.hasOwn(scripts, name);
    namedConfigs(args, folder);
    for (const each of [`pre${name}`, name, `post${name}`]) {
      route.scripts.add(each);
      if (Object.hasOwn(scripts, each)) script(scripts[each] ?? "", folder);
    }
  }

  function runSeveral(args: string[], folder: string): void {
    const names = Object.keys(scriptsIn(folder));
    for (const arg of args.map((word) => word.replace(/^p?npm:/, ""))) {
      const [start = "", wild] = arg.split("*");
      const matching = names.filter((name) =>
        wild === undefined ? name === arg : name.startsWith(start),
      );
      for (const name of matching) runScript(name, folder);
      if (arg.includes(" ")) script(arg, folder);
    }
  }

  function make(args: string[], start: string): void {
    const given = (flag: string): string | undefined =>
      args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined;
    const folder = resolvePath(start, given("-C") ?? "") ?? start;
    const names = [given("-f") ?? "GNUmakefile", "makefile", "Makefile"];
    // One that the change adds would take precedence.
    for (const name of names) route.files.add(resolvePath(folder, name) ?? name);
    const path = names.map((name) => fileAt(folder, name)).find(Boolean);
    const targets = args.filter(
      (arg, at) => !/^-|=/.test(arg) && !/^-[Cfj]$/.test(args[at - 1] ?? ""),
    );
    const { recipes, includes } = makeRecipes((path && read(path)) || "", targets);
    for (const included of includes) route.files.add(resolvePath(folder, included) ?? included);
    route.opaque ||= recipes.length === 0 || includes.length > 0;
    for (const recipe of recipes) script(recipe, folder);
  }

  for (const text of commands) script(text, cwd);
  return route;
}

function isBeforeProgram(word: string, previous = ""): boolean {
  return PREFIXES.has(word) || /^(-|\w+=|\d+[smh]?$|$)/.test(word) || TAKES_VALUE.test(previous);
}
