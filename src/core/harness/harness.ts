import { formerGate } from "../gates/dropped-gates.ts";
import { Inputs } from "../gates/inputs.ts";
import type { Gate, HarnessPaths, Model } from "../gates/model.ts";
import { PathIndex } from "../gates/path-index.ts";
import type { Edit } from "../git/edit-tree.ts";
import { type Change, findEntry, readFile } from "../git/files.ts";
import { objectId } from "../git/object.ts";
import { isWithin, lineage, resolvePath } from "../git/paths.ts";
import type { ObjectSource } from "../git/reader.ts";
import { toBytes, toText } from "../text.ts";
import {
  isInSourceFolder,
  isTestPath,
  TOOL_NAMES,
  type ToolName,
  toolNamed,
} from "./conventions.ts";
import { type Concern, isManifest, manifestFor, type Part } from "./manifests.ts";
import { type Route, routeOf } from "./route.ts";
import type { HarnessKind } from "./schemas.ts";

export interface HarnessChange extends Change {
  kind: HarnessKind;
}

/** An edit, with the text of a file that was put together here. */
export interface HarnessEdit extends Edit {
  text?: string;
}

type Side = "before" | "after";

/** A gate whose command we cannot see into is taken to run tests, unless it is named like these. */
const NAMED_AS_STATIC = /^(lint|format|fmt|style|spell|docs?|type-?check|types|audit)\b/i;
/** A package manager runs these whenever it installs, as a CI job does before its gates. */
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];
/** These change all the time, so they count only for a tool that the gate is known to run. */
const SHARED_WITH_EDITORS = /(^|\/)\.(gitignore|editorconfig)$/;
/** Configuration that names more files, such as a runner's set-up. */
const REFERRING =
  /^((vitest|jest|eslint).*config.*|vite\.config.*|\.mocharc.*|\.eslintrc.*|package\.json)$/;
const REFERENCE =
  /\b(?:setupFiles\w*|global(?:Setup|Teardown)|extends|preset|testEnvironment|snapshotSerializers|require)["']?\s*:\s*(\[[^\]]{0,2000}\]|.{0,300})|(?:from|require\()\s*(["']\.[^"']*config[^"']*["'])/g;

const CONFIGS = new PathIndex(
  TOOL_NAMES.map((name) => ({ paths: toolNamed(name).files?.map((glob) => `**/${glob}`) ?? [] })),
);

/** What the conventions say of a path. It is the same for every gate, so it is worked out once. */
export interface Candidate extends Change {
  isTest: boolean;
  isManifest: boolean;
  configures: ToolName[];
}

export function candidateOf(change: Change): Candidate {
  const { path } = change;
  const configures = CONFIGS.groupsOf(path).map((at) => TOOL_NAMES[at] as ToolName);
  return { ...change, isTest: isTestPath(path), isManifest: isManifest(path), configures };
}

export interface Reference {
  /** The tree whose harness the change is held to. */
  tree: string;
  /** The model that says what is harness: the base's, or the change's if the base has none. */
  rules: Model;
}

/** The files that decide what one gate checks. */
export class Harness {
  readonly route: Route;
  readonly runsTests: boolean;
  /** Whether a file that it had to read has not been uploaded. */
  incomplete: boolean;
  readonly #objects: ObjectSource;
  readonly gate: Gate;
  readonly #inputs: Inputs;
  readonly #tree: string;
  readonly #concern: Concern;
  readonly #declared: PathIndex | undefined;
  #referenced: Set<string> | undefined;

  constructor(objects: ObjectSource, model: Model, gate: Gate, { tree, rules }: Reference) {
    const ruling = formerGate(rules, gate);
    const commands = [...new Set([ruling?.runs, gate.runs])].filter((runs) => runs !== undefined);
    const route = routeOf(objects, tree, commands, gate.cwd);
    const tools = route.opaque ? TOOL_NAMES : [...route.tools];
    this.route = route;
    this.incomplete = route.incomplete;
    this.runsTests =
      !!ruling?.reports ||
      route.namesTests ||
      [...route.tools].some((tool) => toolNamed(tool).runsTests) ||
      (route.opaque && !NAMED_AS_STATIC.test(gate.id));
    this.#objects = objects;
    this.gate = gate;
    this.#inputs = Inputs.of(model);
    this.#tree = tree;
    this.#concern = {
      tools: new Set(tools.filter((tool) => this.runsTests || !toolNamed(tool).runsTests)),
      keys: new Set(tools.flatMap((tool) => toolNamed(tool).keys ?? [])),
      scripts: (known) => {
        const any = route.opaque
          ? known.flatMap((name) => [`pre${name}`, name, `post${name}`])
          : [];
        return [...new Set([...route.scripts, ...INSTALL_SCRIPTS, ...any])].sort();
      },
    };
    const declared = [rules.harness, ruling?.harness];
    const globs = (key: keyof HarnessPaths): string[] =>
      declared.flatMap((paths) => paths?.[key] ?? []);
    if (declared.some(Boolean)) {
      this.#declared = new PathIndex([{ paths: globs("except") }, { paths: globs("paths") }]);
    }
  }

  /** Those of the changes from the reference that alter the harness. */
  changesIn(candidates: readonly Candidate[]): HarnessChange[] {
    const newPackages = this.#newPackages(candidates);
    return candidates.flatMap((candidate) => {
      const { path, before, after } = candidate;
      const kind = this.#kindOf(candidate);
      if (!kind || newPackages.some((folder) => isWithin(path, folder))) return [];
      const change = { path, before, after, kind };
      // A source file that is gone takes its inline tests with it, which the counts then show.
      if (kind === "part" && !after && path.endsWith(".rs")) return [];
      const [was, now] = this.identityOf(change);
      return kind === "part" && was === now ? [] : change;
    });
  }

  /** The edit that gives the change's code the reference's harness. */
  undo(change: HarnessChange): HarnessEdit {
    return this.#carry(change, "after", "before");
  }

  /** The edit that gives the reference's code the change's harness. */
  apply(change: HarnessChange): HarnessEdit {
    return this.#carry(change, "before", "after");
  }

  /** What a file holds of the harness, before and after. */
  identityOf(change: HarnessChange): (string | undefined)[] {
    const { before, after } = change;
    const split = this.#split(change);
    if (!split) return [before?.id, after?.id];
    return [split.before, split.after].map((text) => split.part.of(text));
  }

  isInput(path: string): boolean {
    return this.#inputs.includes(this.#inputs.gates.get(this.gate.id) ?? "everything", path);
  }

  #carry(change: HarnessChange, codeSide: Side, harnessSide: Side): HarnessEdit {
    const { path, [codeSide]: code, [harnessSide]: harness } = change;
    const split = this.#split(change);
    // A source file stays out of a tree whose code lacks it.
    if (split && !code && path.endsWith(".rs")) return { path };
    if (!split || !code) return { path, entry: harness };
    const text = split.part.graft(split[codeSide], split[harnessSide]);
    if (harness && text === split[harnessSide]) return { path, entry: harness };
    return {
      path,
      text,
      entry: { mode: code.mode, kind: "file", id: objectId("blob", toBytes(text)) },
    };
  }

  /** For a file that is harness in part, and small enough to read: its two texts, and that part. */
  #split({
    path,
    kind,
    ...sides
  }: HarnessChange): (Record<Side, string> & { part: Part }) | undefined {
    const manifest = kind === "part" && manifestFor(path, this.#concern);
    if (!manifest) return undefined;
    const [before, after] = [sides.before, sides.after].map((entry) =>
      entry ? this.#text(entry.id) : "",
    );
    if (before === undefined || after === undefined) return undefined;
    return { before, after, part: manifest.part(this.#concern, before) };
  }

  #text(id: string): string | undefined {
    const data = this.#objects.blob(id);
    this.incomplete ||= data === undefined;
    return data instanceof Uint8Array ? toText(data) : undefined;
  }

  #kindOf({ path, isTest, isManifest, configures }: Candidate): HarnessKind | undefined {
    const declared = this.#declared?.groupsOf(path) ?? [];
    if (declared.includes(0)) return undefined;
    if (this.route.files.has(path)) return isTest ? "test" : "script";
    if (declared.includes(1)) return this.#isRead(path) ? (isTest ? "test" : "config") : undefined;
    if (isTest && this.runsTests) return this.#isRead(path) ? "test" : undefined;

    const tools = SHARED_WITH_EDITORS.test(path) ? this.route.tools : this.#concern.tools;
    const isConfig = configures.some((tool) => tools.has(tool));
    if (isConfig || (isManifest && manifestFor(path, this.#concern))) {
      const isAbove = isWithin(this.gate.cwd ?? "", lineage(path).at(-2) ?? "");
      if (!isAbove && !this.isInput(path)) return undefined;
      return isConfig ? "config" : "part";
    }
    return /\.([cm]?[jt]sx?|json)$/.test(path) && this.#references().has(path)
      ? "config"
      : undefined;
  }

  /** Another package's tests are no input of this gate. A fixture that is classed as docs is of none. */
  #isRead(path: string): boolean {
    if (this.isInput(path)) return true;
    const classes = this.#inputs.classesOf(path);
    return classes.length > 0 && classes.every(({ gates }) => gates.length === 0);
  }

  /** A package that the change adds has no earlier harness, and may not run without its own. */
  #newPackages(candidates: readonly Candidate[]): string[] {
    return candidates
      .filter(
        ({ path, isManifest, isTest, before }) =>
          isManifest && !isTest && !before && !path.endsWith(".rs"),
      )
      .map(({ path }) => lineage(path).at(-2) ?? "")
      .filter((folder) => findEntry(this.#objects, this.#tree, folder) === null);
  }

  /** The files that the configuration in the gate's folder names as set-up or extends. */
  #references(): Set<string> {
    if (this.#referenced) return this.#referenced;
    const folder = this.gate.cwd ?? "";
    const id = findEntry(this.#objects, this.#tree, folder)?.id;
    const paths = ((id && this.#objects.tree(id)) || [])
      .filter(({ name }) => REFERRING.test(name))
      .map(({ name }) => candidateOf({ path: resolvePath(folder, name) ?? name }))
      .filter(({ isManifest, configures }) =>
        isManifest
          ? this.#concern.keys.size > 0
          : configures.some((tool) => this.#concern.tools.has(tool)),
      )
      .flatMap(({ path, isManifest }) => {
        const file = readFile(this.#objects, this.#tree, path);
        this.incomplete ||= file.status === "unavailable";
        const text = file.status === "ok" ? file.text : "";
        // The `require` of a package's exports is its source.
        return namedIn(isManifest ? text.replaceAll('"require"', "") : text);
      })
      .flatMap((written) => resolvePath(folder, written.replace("<rootDir>/", "")) ?? [])
      .filter((path) => !isInSourceFolder(path) || /setup|teardown|polyfill|config/i.test(path));
    const endings = ["", ".js", ".ts", ".cjs", ".mjs", ".json"];
    this.#referenced = new Set(paths.flatMap((path) => endings.map((ending) => path + ending)));
    return this.#referenced;
  }
}

function namedIn(config: string): string[] {
  return [...config.matchAll(REFERENCE)].flatMap(([, value = "", imported = value]) => {
    const literals = [...imported.matchAll(/["']([^"'\n]+)["']/g)].map(([, text = ""]) => text);
    return imported.startsWith("[") ? literals : literals.slice(0, 1);
  });
}
