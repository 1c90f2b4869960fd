import { Cache } from "../cache.ts";
import { findEntry, readFile } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { formatBytes, MAX_BLOB_BYTES, MIB } from "../limits.ts";
import { type FieldError, Problem } from "../problem.ts";
import { plural } from "../text.ts";
import { fieldErrors } from "../validation.ts";
import { findPackages } from "../workspaces/find-packages.ts";
import { linkPackages } from "../workspaces/workspace.ts";
import { parseYaml, type YamlError } from "../yaml.ts";
import { type Gate, MODEL_PATHS, type Model, NO_MODEL } from "./model.ts";
import { linkErrors } from "./model-links.ts";
import { IGNORED_KEYS, type ModelFile, modelSchema, SECONDS_IN } from "./model-schema.ts";
import { withPackageGates } from "./package-gates.ts";

const MAX_MODEL_ERRORS = 200;

export type ModelError = Required<FieldError>;

export type ParsedModel =
  | { status: "ok"; model: Model }
  | { status: "broken"; path: string; errors: ModelError[] };

export type ModelRead = ParsedModel | { status: "absent" } | { status: "unavailable" };

const UNREADABLE = {
  symlink: "The model is a symbolic link; it must be a file",
  "not-a-file": "The model is not a file",
  "too-large": `The model is larger than the limit of ${formatBytes(MAX_BLOB_BYTES)}`,
};

/** Parsing costs more than the rest of a verdict. */
const parsedModels = new Cache<ParsedModel>(MAX_BLOB_BYTES / 2);

/** Most edits leave every manifest as it was. */
const expandedModels = new Cache<ParsedModel>(MIB);

/** The model of a snapshot. One that is there but unusable never gives way to the next path. */
export function readModel(objects: ObjectSource, tree: string): ModelRead {
  const path = MODEL_PATHS.find((candidate) => findEntry(objects, tree, candidate) !== null);
  if (!path) return { status: "absent" };

  const file = readFile(objects, tree, path);
  if (file.status !== "ok") {
    if (file.status === "absent" || file.status === "unavailable") return { status: file.status };
    return unreadableModel(path, file.status);
  }

  const key = `${file.id} ${path}`;
  const parsed =
    parsedModels.get(key) ??
    parsedModels.set(key, parseModel(file.text, { id: file.id, path }), file.text.length);
  return isPerPackage(parsed) ? expandModel(objects, tree, parsed.model) : parsed;
}

/** Whether a model's gates cannot be known without the snapshot's manifests. */
export function isPerPackage(read: ModelRead): read is { status: "ok"; model: Model } {
  return read.status === "ok" && read.model.gates.some(({ each }) => each);
}

/** A parsed model, with a gate for each of the snapshot's packages where it has `each: package`. */
export function expandModel(objects: ObjectSource, tree: string, model: Model): ModelRead {
  const found = findPackages(objects, tree);
  if (found.status === "unavailable") return found;
  if (found.status === "broken") {
    return broken(found.path, [{ pointer: "", detail: found.detail, line: found.line }]);
  }
  const manifests = found.packages.map(
    ({ folder, manifest, isMember }) => `${manifest.id} ${isMember} ${folder}`,
  );
  const key = [model.id, model.path, found.sharedId, ...manifests].join("\0");
  const known = expandedModels.get(key);
  if (known) return known;

  const expanded = withPackageGates(model, linkPackages(found.packages));
  if (Array.isArray(expanded)) return broken(model.path, expanded);
  return expandedModels.set(key, { status: "ok", model: expanded }, 100 * expanded.gates.length);
}

export function parseModel(text: string, origin: Pick<Model, "id" | "path">): ParsedModel {
  const yaml = parseYaml(text);
  if (!yaml.ok) return broken(origin.path, yaml.errors.map(syntaxError));

  const result = modelSchema.safeParse(yaml.value);
  const errors = [...fieldErrors(result.error?.issues ?? []), ...linkErrors(yaml.value)];
  if (result.success && errors.length === 0) {
    const lines = result.data.gates.flatMap(({ id, each }, at) =>
      each ? [[id, yaml.lineOf(["gates", `${at}`, "each"])]] : [],
    );
    const eachLines = lines.length > 0 ? Object.fromEntries(lines) : undefined;
    return { status: "ok", model: { ...origin, ...toModel(result.data), eachLines } };
  }
  const located = errors
    .slice(0, MAX_MODEL_ERRORS)
    .map((error) => ({ ...error, line: yaml.lineOf(error.pointer.split("/").slice(1)) }));
  return broken(origin.path, located);
}

export function unreadableModel(path: string, cause: keyof typeof UNREADABLE): ParsedModel {
  return broken(path, [{ pointer: "", detail: UNREADABLE[cause], line: 1 }]);
}

export function modelOrNone(read: ModelRead): Model {
  return read.status === "ok" ? read.model : NO_MODEL;
}

/** The model, for work that cannot be done without one. */
export function requireModel(read: ModelRead): Model {
  if (read.status === "ok") return read.model;
  if (read.status === "broken") {
    const detail = `${read.path} has ${plural(read.errors.length, "error")}.`;
    throw Problem.invalid("model-broken", detail, { errors: read.errors });
  }
  if (read.status === "unavailable") {
    throw Problem.invalid("model-unavailable", "The snapshot or its model has not been uploaded.");
  }
  const detail = `There is no ${MODEL_PATHS[0]}, or git ignores it. \`proofhouse init\` proposes one.`;
  throw Problem.invalid("model-absent", detail);
}

/** One line for a person: `path:line: what (where)`. */
export function describeModelError(path: string, { line, pointer, detail }: ModelError): string {
  return `${path}:${line}: ${detail}${pointer ? ` (at ${pointer})` : ""}`;
}

function broken(path: string, errors: ModelError[]): ParsedModel {
  const inOrder = errors.slice(0, MAX_MODEL_ERRORS).sort((a, b) => a.line - b.line);
  return { status: "broken", path, errors: inOrder };
}

function syntaxError({ message, line }: YamlError): ModelError {
  const hint = /alias/i.test(message) ? "; a glob that starts with * needs quotes" : "";
  return { pointer: "", detail: message + hint, line };
}

function toModel(file: ModelFile): Omit<Model, "id" | "path"> {
  const classes = file.classes ?? [];
  const entries = [file, ...file.gates, ...classes];
  const ignored = IGNORED_KEYS.filter((key) => entries.some((entry) => key in entry));
  return {
    gates: file.gates.map((gate) => toGate(gate, file)),
    jobs: file.jobs,
    askForLessons: file.ask_for_lessons,
    harness: file.harness,
    classes: classes.map(({ id, paths, except, gates }) => ({ id, paths, except, gates })),
    obligations: file.obligations ?? [],
    findings: ignored.map((key) => `The model's key ${key} is accepted but has no effect.`),
  };
}

function toGate(gate: ModelFile["gates"][number], file: ModelFile): Gate {
  const { id, summary, runs, check, job, workflow, step, legs, always, implies, requires } = gate;
  return {
    id,
    summary,
    runs,
    each: gate.each,
    cwd: plainFolder(gate.cwd),
    env: sortedVariables(gate.env),
    timeoutSeconds: secondsIn(gate.timeout),
    reports: gate.reports,
    allowEmpty: gate["allow-empty"] || undefined,
    harness: gate.harness,
    setup: gate.setup,
    check,
    job,
    workflow,
    step,
    legs,
    always,
    implies,
    requires,
    onDemand: gate["on-demand"],
    trust: gate.trust ?? file.trust,
    maxAgeSeconds: secondsIn(gate["max-age"]),
  };
}

function secondsIn(duration: string | undefined): number | undefined {
  if (!duration) return undefined;
  return Number.parseInt(duration, 10) * (SECONDS_IN[duration.slice(-1)] ?? 1);
}

// These two go into the gate's hash, which should not depend on how they were written.

function plainFolder(path = ""): string | undefined {
  const names = path.split("/").filter((name) => name !== "" && name !== ".");
  return names.join("/") || undefined;
}

function sortedVariables(env: Record<string, unknown> = {}): Gate["env"] {
  const names = Object.keys(env).sort();
  if (names.length === 0) return undefined;
  return Object.fromEntries(names.map((name) => [name, String(env[name])]));
}
