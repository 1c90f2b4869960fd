import { Catalog } from "../../../core/artefacts/catalog.ts";
import type { Git } from "../../git/git.ts";
import { everythingIn } from "../commands/meaning.ts";
import { ARTEFACTS_GATE, type FoundGate, findGates } from "./find-gates.ts";
import type { LeftOut } from "./left-out.ts";
import { modelYaml } from "./model-yaml.ts";
import { mayReadProse, type Prose, unreadProse } from "./prose.ts";
import { readCheckout } from "./read-checkout.ts";

const MAX_CODE_FOLDERS = 50;

const PREAMBLE = ` What must pass before a task is finished. \`proofhouse init\` proposed this: edit it freely, and
 check it with \`proofhouse gates validate\`. A path that is in no class selects every gate.`;

export interface Proposal {
  /** The model's text. With no check to go on there is none: an empty one would verify anything. */
  text?: string;
  gates: FoundGate[];
  leftOut: LeftOut[];
}

export async function proposeModel(git: Git): Promise<Proposal> {
  const { reading, workspace } = await readCheckout(git);
  const { sources } = reading;
  const { gates, leftOut } = findGates(reading, workspace);
  if (gates.length === 0) return { gates, leftOut };

  const catalog = new Catalog();
  const hasArtefacts = sources.files.some((file) => file.endsWith(".md") && catalog.claiming(file));
  const artefacts = hasArtefacts ? [{ id: ARTEFACTS_GATE, check: "artefacts", always: true }] : [];
  const commands = gates.flatMap(({ meaning }) => everythingIn(meaning).map(({ bare }) => bare));
  const classes = classesFor(gates, await unreadProse(git, sources, commands), sources.files);
  const hasCi = gates.some(({ origin }) => origin);
  const model = { version: 1, gates: [...gates.map(entryOf), ...artefacts], classes };
  const comments = [PREAMBLE, ...(hasCi ? remarksOn(gates) : [])];
  return { text: modelYaml(model, comments, sources), gates, leftOut };
}

function entryOf(gate: FoundGate): object {
  const { id, runs, cwd, env, requires, origin } = gate;
  const link = origin?.job.link;
  const [step, ...others] = origin?.steps ?? [];
  return {
    id,
    runs,
    each: gate.isPerPackage ? "package" : undefined,
    cwd: cwd || undefined,
    env: Object.keys(env).length > 0 ? env : undefined,
    requires: requires.length > 0 ? requires : undefined,
    "allow-empty": gate.allowEmpty || undefined,
    ...link,
    step: link && others.length === 0 && !gate.isMendedInCi ? step?.name : undefined,
  };
}

/** What the reader should know of the gates, and that their keys do not show. */
function remarksOn(gates: readonly FoundGate[]): string[] {
  const remarks = {
    "No step of CI reports these": gates.filter(({ origin }) => !origin?.job.link),
    "CI runs these only when some paths change": gates.filter(
      ({ origin }) => origin?.job.isForSomePaths,
    ),
  };
  return Object.entries(remarks)
    .filter(([, some]) => some.length > 0)
    .map(
      ([remark, some]) =>
        ` ${remark}: ${idsOf(some).join(", ")}.\n A commit status waits for them, unless a job has \`proofhouse gates run\`.`,
    );
}

/**
 * What `code` leaves out is unclassified, and so an input of every gate all the same. The class is
 * there because a gate that no class reaches would go stale on an edit to prose too.
 */
function classesFor(gates: readonly FoundGate[], prose: Prose, files: readonly string[]): object[] {
  const readers = gates.filter(mayReadProse);
  if (prose.paths.length === 0 || readers.length === gates.length) return [];

  const folders = new Set(files.flatMap((file) => /^\w[\w.-]*(?=\/)/.exec(file) ?? []));
  for (const path of prose.paths) folders.delete(path.split("/")[0] ?? "");
  const paths = [...folders].slice(0, MAX_CODE_FOLDERS).map((folder) => `${folder}/**`);
  const code = { id: "code", paths: paths.length > 0 ? paths : ["src/**"], gates: idsOf(gates) };
  const except = prose.except.length > 0 ? prose.except : undefined;
  return [code, { id: "docs", paths: prose.paths, except, gates: idsOf(readers) }];
}

function idsOf(gates: readonly FoundGate[]): string[] {
  return gates.map(({ id }) => id);
}
