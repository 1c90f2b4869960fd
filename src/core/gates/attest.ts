import type { ObjectSource } from "../git/reader.ts";
import type { Snapshot } from "../git/schemas.ts";
import { Problem } from "../problem.ts";
import { faultOf, type TestedRun } from "../tests/fault.ts";
import { changedInputs } from "./changed-inputs.ts";
import { admittingDropped } from "./dropped-gates.ts";
import { inputHashes } from "./input-hashes.ts";
import type { FolderMemo } from "./input-trees.ts";
import { Inputs, type Selection } from "./inputs.ts";
import { byId, type Model, NO_MODEL } from "./model.ts";
import { obligationsOf, requireObligation } from "./obligation-kinds.ts";
import { evidenceHash } from "./obligations.ts";
import { PathIndex } from "./path-index.ts";
import { readModel, requireModel } from "./read-model.ts";
import { couldNotStart, type GateRun } from "./run.ts";
import { commandOf, gateOf } from "./schedule.ts";
import { reportGlobs } from "./without-reports.ts";
import { listed } from "./wording.ts";

/** The working copy on either side of a command. */
export interface Span {
  before: Snapshot;
  after: Snapshot;
  /** The files that had other content in between. */
  disturbed?: string[];
}

export interface RunClaim extends Span, TestedRun {
  gate: string;
  command: string;
}

export type Attested = Pick<GateRun, "inputs_hash" | "fault">;

/** What a gate's run is filed under, and as. It throws if the run would prove nothing there. */
export function attestRun(
  objects: ObjectSource,
  { gate, command, exit, tests, report_error, ...span }: RunClaim,
  memo: FolderMemo,
): Attested {
  const model = admittingDropped(requireModel(readModel(objects, span.before.tree)), gate);
  const runs = commandOf(model, gate);
  if (command !== runs) {
    throw Problem.invalid(
      "command-mismatch",
      `Gate ${gate} runs \`${runs}\`, and no other command.`,
    );
  }
  if (couldNotStart(exit)) {
    throw Problem.conflict(
      "could-not-start",
      `Exit ${exit} means that a program is missing or cannot be run, which is no verdict on the ` +
        `code. Install what gate ${gate} needs, and run it again.`,
    );
  }
  const hashes = [span.before, span.after].map((snapshot) =>
    inputHashes(objects, model, snapshot, memo).gates.get(gate),
  );
  const selection = Inputs.of(model).gates.get(gate) ?? "everything";
  const inputs_hash = steady(`gate ${gate}`, hashes, disturbedIn(span, model, selection), () =>
    changedInputs(objects, model, span.after.tree)(selection, span.before.tree),
  );
  return { inputs_hash, fault: faultOf(gateOf(model, gate), { exit, tests, report_error }) };
}

/** The same for a command that is offered as evidence for obligations. */
export function attestEvidence(
  objects: ObjectSource,
  { covers, ...span }: Span & { covers: string[] },
  memo: FolderMemo,
): { obligation: string; hash: string }[] {
  const read = readModel(objects, span.before.tree);
  const model: Model = read.status === "absent" ? NO_MODEL : requireModel(read);
  const obligations = byId(obligationsOf(model));
  const sides = [span.before, span.after].map((snapshot) => ({
    head: snapshot.head ?? undefined,
    hashes: inputHashes(objects, model, snapshot, memo),
  }));
  const changed = changedInputs(objects, model, span.after.tree);

  return covers.map((id) => {
    const obligation = requireObligation(obligations, id);
    if (obligation.by === "service") {
      const detail = `No command discharges ${id}: the service reads that from the repository.`;
      throw Problem.invalid("obligation-not-by-evidence", detail);
    }
    const selection = Inputs.of(model).obligations.get(id) ?? "everything";
    const hashes = sides.map((side) => evidenceHash(obligation, side));
    const hash = steady(`obligation ${id}`, hashes, disturbedIn(span, model, selection), () =>
      changed(selection, span.before.tree),
    );
    return { obligation: id, hash };
  });
}

function disturbedIn({ disturbed = [] }: Span, model: Model, selection: Selection): string[] {
  const reports = new PathIndex([{ paths: reportGlobs(model) }]);
  const inputs = Inputs.of(model);
  return disturbed.filter(
    (path) => inputs.includes(selection, path) && reports.groupsOf(path).length === 0,
  );
}

function steady(
  subject: string,
  [before, after]: (string | undefined)[],
  disturbed: string[],
  changed: () => string[],
): string {
  if (!before || !after) {
    const causes = "a tree or commit is missing, or a submodule has uncommitted edits";
    throw Problem.conflict(
      "inputs-unknown",
      `The inputs of ${subject} cannot be hashed: ${causes}.`,
    );
  }
  if (before === after && disturbed.length === 0) return before;
  const paths = before === after ? disturbed : changed();
  throw Problem.conflict(
    "inputs-changed",
    `The inputs of ${subject} changed while it ran: ${listed(paths) || "HEAD"}. ` +
      "Run it again, or have git ignore what it writes.",
  );
}
