import { Document, isSeq, visit } from "yaml";
import { Catalog } from "../../core/artefacts/catalog.ts";
import { MAX_GATES } from "../../core/gates/model.ts";
import {
  type Check,
  checkOfCommand,
  namesACheck,
  scriptChecks,
  toolchainChecks,
} from "./check-commands.ts";
import { type FoundJob, githubJobs, gitlabJobs } from "./ci-jobs.ts";

const WORKFLOW = /^\.github\/workflows\/([^/]+\.ya?ml)$/;
const GITLAB_PIPELINE = ".gitlab-ci.yml";
const MAX_CODE_FOLDERS = 50;
const MAX_ID_LENGTH = 60;

const PREAMBLE = ` What must pass before a task is finished. \`proofhouse init\` proposed this: edit it freely, and
 check it with \`proofhouse gates validate\`. A path that is in no class selects every gate.`;

interface ProposedGate {
  id: string;
  runs?: string;
  job?: string;
  workflow?: string;
  step?: string;
  check?: "artefacts";
  always?: true;
}

/** The checkout's paths, and a reader that gives a JSON or YAML file's value if it has one. */
export interface Sources {
  files: ReadonlySet<string>;
  read(path: string): unknown;
}

/** A model's text. With no check to go on there is none: an empty one would verify anything. */
export function proposeModel(sources: Sources): string | undefined {
  const checks = findGates(sources).slice(0, MAX_GATES - 1);
  if (checks.length === 0) return undefined;

  const files = [...sources.files];
  const catalog = new Catalog();
  const hasArtefacts = files.some((file) => file.endsWith(".md") && catalog.claiming(file));
  const artefacts: ProposedGate = { id: "artefacts", check: "artefacts", always: true };
  const gates = withDistinctIds(hasArtefacts ? [...checks, artefacts] : checks);
  const selected = gates.filter(({ always }) => !always).map(({ id }) => id);
  const classes = [
    { id: "code", paths: codePaths(files), gates: selected },
    { id: "docs", paths: ["docs/**", "**/*.md"], gates: [] },
  ];

  const document = new Document({ version: 1, gates, classes });
  document.commentBefore = PREAMBLE;
  visit(document, {
    Pair(_, { value }, ancestors) {
      if (isSeq(value) && ancestors.some(isSeq)) value.flow = true;
    },
  });
  return document.toString({ lineWidth: 100, flowCollectionPadding: false });
}

/** The package's checks, each tied to the first job that runs it, then CI's other checks. */
function findGates({ files, read }: Sources): ProposedGate[] {
  const manifest = files.has("package.json") ? read("package.json") : undefined;
  const gates: ProposedGate[] = scriptChecks(manifest, files);

  for (const { id, name: job, workflow, commands } of findJobs({ files, read })) {
    const checks = commands.flatMap(({ command, step }) => {
      const check = checkOfCommand(command, manifest);
      return check ? [{ check, place: job ? { job, workflow, step } : {} }] : [];
    });
    for (const { check, place } of checks) {
      const known = gates.find((gate) => isSameCheck(gate, check));
      if (!known) gates.push({ ...check, ...place });
      else if (!known.job) Object.assign(known, place);
    }
    if (checks.length === 0 && job && namesACheck(`${id} ${job}`)) {
      gates.push({ id, job, workflow });
    }
  }
  const isTested = gates.some(({ runs }) => runs?.includes("test"));
  return isTested ? gates : [...toolchainChecks(files), ...gates];
}

function findJobs({ files, read }: Sources): FoundJob[] {
  return [...files].sort().flatMap((path) => {
    const workflow = WORKFLOW.exec(path)?.[1];
    if (workflow) return githubJobs(workflow, read(path));
    return path === GITLAB_PIPELINE ? gitlabJobs(read(path)) : [];
  });
}

function isSameCheck({ runs }: ProposedGate, check: Check): boolean {
  const plain = (command = ""): string => command.replace(/^(\w+) run(-script)? /, "$1 ");
  return plain(runs) === plain(check.runs);
}

function withDistinctIds(gates: readonly ProposedGate[]): ProposedGate[] {
  const taken = new Set<string>();
  return gates.map((gate) => {
    const words = gate.id.toLowerCase().match(/[a-z\d]+/g) ?? ["check"];
    const stem = words.join("-").slice(0, MAX_ID_LENGTH);
    let id = stem;
    for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
    taken.add(id);
    return { ...gate, id };
  });
}

/**
 * Whatever this leaves out is unclassified, and so an input of every gate all the same. It cannot
 * be empty: a gate that no class reaches would go stale on a docs edit too.
 */
function codePaths(files: readonly string[]): string[] {
  const folders = new Set(files.flatMap((file) => /^\w[\w.-]*(?=\/)/.exec(file) ?? []));
  folders.delete("docs");
  const globs = [...folders].sort().map((folder) => `${folder}/**`);
  return globs.length > 0 ? globs.slice(0, MAX_CODE_FOLDERS) : ["src/**"];
}
