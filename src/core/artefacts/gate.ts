import type { CheckOutcome } from "../check.ts";
import { findEntry, listFiles, readFile } from "../git/files.ts";
import type { ObjectSource } from "../git/reader.ts";
import { Problem } from "../problem.ts";
import { plural } from "../text.ts";
import { Catalog, OWN_SCHEMAS_FOLDER, schemaFileNames } from "./catalog.ts";
import { checkArtefact } from "./check.ts";
import { parseOwnSchemas, parseSchemaFile, type SchemaFile } from "./own-schemas.ts";
import type { ArtefactSchema } from "./schema.ts";
import { SnapshotPaths } from "./snapshot-paths.ts";

export interface ArtefactChange {
  tree: string;
  /** What the change is measured from, if that is known. */
  baseTree?: string;
  /** The paths that differ from the base. Without them, every artefact in the tree is checked. */
  changed?: readonly string[];
}

type Status = CheckOutcome["status"];

interface ChangedFile {
  path: string;
  text: string;
  isMissing(cited: string): boolean;
}

interface Finding {
  status: Extract<Status, "fail" | "unknown">;
  reason: string;
  remediation: string;
}

const DOCTOR = "proofhouse doctor";
const MAX_NAMED = 5;

/**
 * The `artefacts` gate: every changed artefact meets its schema. It has to meet the base's schema
 * too, or a change could weaken or delete the rule that it breaks.
 */
export function checkChangedArtefacts(objects: ObjectSource, change: ArtefactChange): CheckOutcome {
  const { tree, baseTree = tree } = change;
  const files = readSchemaFiles(objects, tree);
  const baseFiles = readSchemaFiles(objects, baseTree);
  const paths = change.changed ?? listFiles(objects, tree)?.map(({ path }) => path);
  if (!files || !baseFiles || !paths) {
    return outcome("unknown", `The snapshot or ${OWN_SCHEMAS_FOLDER} could not be read.`);
  }
  const own = attempt(() => parseOwnSchemas(files));
  if (own instanceof Problem) {
    const [first] = own.document.errors ?? [];
    return outcome("fail", own.message + (first ? ` Line ${first.line}: ${first.detail}` : ""));
  }

  const catalog = new Catalog(own);
  const isUnchanged = JSON.stringify(files) === JSON.stringify(baseFiles);
  const baseCatalog = isUnchanged ? catalog : new Catalog(usableSchemas(baseFiles));
  const snapshot = new SnapshotPaths(objects, tree);
  const atBase = new Set(change.changed?.map((path) => findEntry(objects, baseTree, path)?.id));
  const findings: Finding[] = [];
  let checked = 0;
  for (const path of paths) {
    const schema = catalog.claiming(path);
    const baseSchema = baseCatalog.claiming(path);
    if (!schema && !baseSchema) continue;
    const file = readFile(objects, tree, path);
    if (file.status === "absent") continue;

    checked++;
    if (file.status !== "ok") {
      findings.push(unreadable(path, file.status.replaceAll("-", " ")));
      continue;
    }
    // A report that was only moved, as into an archive, spoke of the files of its own day.
    const isMoved = atBase.has(file.id);
    const isMissing = (cited: string): boolean => !isMoved && snapshot.isMissing(cited);
    const finding = judge({ path, text: file.text, isMissing }, schema, baseSchema);
    if (finding) findings.push(finding);
  }
  if (!snapshot.isComplete) findings.push(unreadable("A folder or .gitignore", "unavailable"));
  return findings.length > 0 ? summarise(findings) : passed(checked, change, isUnchanged);
}

function judge(
  file: ChangedFile,
  schema: ArtefactSchema | undefined,
  baseSchema: ArtefactSchema | undefined,
): Finding | undefined {
  const finding = schema && lint(file, schema);
  if (finding || !baseSchema || baseSchema === schema) return finding;
  const before = lint(file, baseSchema);
  if (before?.status !== "fail") return before;
  return {
    status: "fail",
    reason: `${before.reason} This change alters that schema, and the base's still applies.`,
    remediation: `Mend ${file.path}, or land the change to ${OWN_SCHEMAS_FOLDER} on its own first.`,
  };
}

function lint({ path, text, isMissing }: ChangedFile, schema: ArtefactSchema): Finding | undefined {
  const verdict = attempt(() => checkArtefact(text, schema, isMissing));
  if (verdict instanceof Problem) {
    return { status: "fail", reason: `${path}: ${verdict.message}`, remediation: DOCTOR };
  }
  const [first] = verdict.violations;
  if (!first) return undefined;
  const count = plural(verdict.violations.length, "violation");
  const reason = `${path} has ${count} of "${schema.name}", first on line ${first.line}: ${first.message}`;
  // `doctor` also reads old reports, so it does not look for the files that they cite.
  const isCitation = first.code === "evidence-missing";
  const remediation = isCitation ? `Correct that path in ${path}, or add the file.` : DOCTOR;
  return { status: "fail", reason, remediation };
}

function unreadable(path: string, cause: string): Finding {
  return {
    status: "unknown",
    reason: `${path} could not be read (${cause}).`,
    remediation: DOCTOR,
  };
}

function summarise(findings: readonly Finding[]): CheckOutcome {
  const failures = findings.filter(({ status }) => status === "fail");
  const worst = failures.length > 0 ? failures : findings;
  const reasons = worst.slice(0, MAX_NAMED).map(({ reason }) => reason);
  if (worst.length > MAX_NAMED) reasons.push(`And ${worst.length - MAX_NAMED} more.`);
  const { status, remediation } = worst[0] as Finding;
  return outcome(status, reasons.join(" "), remediation);
}

function passed(count: number, { changed }: ArtefactChange, sameSchemas: boolean): CheckOutcome {
  const artefacts = plural(count, changed ? "changed artefact" : "artefact");
  const note = sameSchemas ? "" : ` The change also alters ${OWN_SCHEMAS_FOLDER}.`;
  return outcome("pass", `Checked ${artefacts}, with no violations.${note}`);
}

function outcome(status: Status, reason: string, remediation = DOCTOR): CheckOutcome {
  return { status, trust: "ci", reason, remediation };
}

/** `undefined` if any of them cannot be read. It reads on, so that all are asked for at once. */
export function readSchemaFiles(objects: ObjectSource, tree: string): SchemaFile[] | undefined {
  const folder = findEntry(objects, tree, OWN_SCHEMAS_FOLDER);
  if (folder === null) return [];
  const entries = folder?.kind === "tree" ? objects.tree(folder.id) : undefined;
  if (!entries) return undefined;

  const files = schemaFileNames(entries.map(({ name }) => name)).map((name) => {
    const path = `${OWN_SCHEMAS_FOLDER}/${name}`;
    const file = readFile(objects, tree, path);
    return file.status === "ok" ? { path, text: file.text } : undefined;
  });
  return files.every((file) => file !== undefined) ? files : undefined;
}

/** A schema that was broken at the base binds nothing, so that the change may mend it. */
function usableSchemas(files: readonly SchemaFile[]): ArtefactSchema[] {
  return files.flatMap((file) => {
    const schema = attempt(() => parseSchemaFile(file));
    return schema instanceof Problem ? [] : [schema];
  });
}

function attempt<T>(work: () => T): T | Problem {
  try {
    return work();
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}
