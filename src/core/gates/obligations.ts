import { sha256Hex } from "../digest.ts";
import { short } from "../git/object.ts";
import type { Proof } from "../harness/proof.ts";
import type { JudgedObligation } from "./completion.ts";
import { NOTHING_TO_DO } from "./gate-status.ts";
import type { Model } from "./model.ts";
import { type Obligation, obligationsOf } from "./obligation-kinds.ts";
import type { Survey } from "./survey.ts";
import { listed } from "./wording.ts";

/** A command that a task ran to discharge an obligation. */
export interface ObligationRun {
  command: string;
  exit: number;
  /** Of what it was run on: see `evidenceHash`. */
  hash: string;
}

export interface ObligationFacts {
  declared: readonly string[];
  /** For each obligation, the latest run at its present hash or, failing that, at any. */
  runs: ReadonlyMap<string, ObligationRun>;
  proof: Proof;
  /** What the forge or CI has reported of HEAD. */
  reported: { pushed: boolean; merged: boolean };
}

type Discharge = Pick<JudgedObligation, "status" | "reason" | "remediation">;

/** What evidence for an obligation must have been taken on: its inputs, or the commit. */
export function evidenceHash(
  { id, by }: Obligation,
  { head, hashes }: Pick<Survey, "head" | "hashes">,
): string | undefined {
  if (by === "commit") return head && sha256Hex(head);
  return by === "inputs" ? hashes.obligations.get(id) : undefined;
}

export function judgeObligations(
  model: Model,
  survey: Survey,
  facts: ObligationFacts,
): JudgedObligation[] {
  const known = obligationsOf(model);
  // Taking an obligation out of the model does not release a task that promised it.
  const orphans = facts.declared.filter((id) => !known.some((obligation) => obligation.id === id));
  return [...known.map((obligation) => judge(obligation, survey, facts)), ...orphans.map(orphan)];
}

function judge(obligation: Obligation, survey: Survey, facts: ObligationFacts): JudgedObligation {
  const { id, title } = obligation;
  const declared = facts.declared.includes(id);
  const because = survey.implied.get(id);
  const applicable = declared || !!because?.count;
  const discharge =
    obligation.by === "service"
      ? byService(id, survey, facts)
      : byEvidence(obligation, evidenceHash(obligation, survey), facts.runs.get(id));

  let { status } = discharge;
  let why = declared
    ? "the task declares it"
    : `the change touches ${listed(because?.paths ?? [], because?.count)}`;
  if (!applicable) {
    const isRuledOut = because !== undefined && !survey.unknownChange;
    why = isRuledOut ? "no changed path is among its inputs" : "nothing is known to imply it";
    if (status === "queued") status = isRuledOut ? "exempt" : "unknown";
  }
  return {
    id,
    title,
    applicable,
    declared,
    status,
    reason: `${why}; ${discharge.reason}`,
    because: because?.count ? because.paths : undefined,
    remediation: status === "pass" || status === "exempt" ? NOTHING_TO_DO : discharge.remediation,
  };
}

function byEvidence(
  { id, by }: Obligation,
  hash: string | undefined,
  run: ObligationRun | undefined,
): Discharge {
  const remediation = `proofhouse evidence --covers ${id} -- COMMAND`;
  const subject = by === "commit" ? "this commit" : "these inputs";
  if (!hash) return { status: "unknown", reason: `${subject} cannot be read`, remediation };
  if (!run) return { status: "queued", reason: "no evidence is recorded", remediation };
  if (run.hash !== hash) {
    return {
      status: "stale",
      reason: `\`${run.command}\` ran, but not on ${subject}`,
      remediation,
    };
  }
  const result = run.exit === 0 ? "succeeded" : `failed with exit ${run.exit}`;
  const reason = `\`${run.command}\` ${result} on ${subject}`;
  return { status: run.exit === 0 ? "pass" : "fail", reason, remediation };
}

/** Each needs the one before: pushing HEAD delivers nothing while the work is uncommitted. */
function byService(id: string, survey: Survey, { reported, proof }: ObligationFacts): Discharge {
  if (id === "regression") return proof;
  const { head = "", committed, fork } = survey;
  const commit = "git add --all && git commit";
  if (committed === undefined) {
    return { status: "unknown", reason: "HEAD cannot be read", remediation: "proofhouse push" };
  }
  if (!committed) {
    return { status: "queued", reason: "the snapshot is not HEAD's tree", remediation: commit };
  }

  const fact = (holds: boolean, reason: string, remediation: string): Discharge => ({
    status: holds ? "pass" : "queued",
    reason,
    remediation,
  });
  if (id === "commit") return fact(true, `the snapshot is the tree of ${short(head)}`, commit);
  if (fork === head) return fact(true, `the default branch holds ${short(head)}`, NOTHING_TO_DO);
  if (reported.merged) {
    return fact(true, `the pull request of ${short(head)} merged`, NOTHING_TO_DO);
  }
  if (id === "target") {
    return fact(false, `the default branch does not hold ${short(head)}`, "merge its pull request");
  }
  const who = reported.pushed ? "the forge or CI has" : "neither the forge nor CI has";
  return fact(reported.pushed, `${who} reported ${short(head)}`, "git push");
}

function orphan(id: string): JudgedObligation {
  return {
    id,
    title: id,
    applicable: true,
    declared: true,
    status: "unknown",
    reason: "the task declares it, but the model does not define it",
    remediation: `add ${id} to the model's obligations`,
  };
}
