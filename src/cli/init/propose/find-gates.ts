import { MAX_COMMAND_LENGTH, MAX_GATES, reachable } from "../../../core/gates/model.ts";
import type { Workspace } from "../../../core/workspaces/workspace.ts";
import { githubJobs } from "../ci/github.ts";
import { gitlabJobs } from "../ci/gitlab.ts";
import { withUntrackedFiles } from "../commands/local-form.ts";
import { type Check, checksOfJob, type Reading } from "./checks.ts";
import { chooseChecks, roleOf } from "./choose.ts";
import { conventionalChecks } from "./conventions.ts";
import { type LeftOut, leftOutOf } from "./left-out.ts";
import { nameChecks } from "./names.ts";
import { mayRunNoTest, perPackage } from "./per-package.ts";

export const ARTEFACTS_GATE = "artefacts";

export interface FoundGate extends Check {
  id: string;
  requires: string[];
  allowEmpty?: boolean;
}

/** The gates that a repository's CI and conventions call for, and the steps of CI that give none. */
export function findGates(
  reading: Reading,
  workspace: Workspace,
): { gates: FoundGate[]; leftOut: LeftOut[] } {
  const { sources } = reading;
  const jobs = [...githubJobs(sources), ...gitlabJobs(sources)];
  const read = new Map(jobs.map((job) => [job, checksOfJob(job, reading)]));
  const all = [...read.values()].flatMap(({ checks }) => checks);
  const { chosen, passedOver } = chooseChecks(
    all.filter(({ runs }) => runs.length <= MAX_COMMAND_LENGTH / 3),
  );
  const added = conventionalChecks(chosen, reading, workspace);
  for (const check of added) if (check.replaces) passedOver.set(check.replaces, check);
  const checks = [...chosen, ...added]
    .filter((check) => !passedOver.has(check))
    .slice(0, MAX_GATES - 1);

  const names = nameChecks(checks, [ARTEFACTS_GATE]);
  const gateOf = (check: Check): string | undefined => {
    const cover = passedOver.get(check);
    if (!cover) return names.get(check);
    return typeof cover === "string" ? undefined : gateOf(cover);
  };
  const required = new Set(checks.flatMap(({ after }) => after.map(gateOf)));
  const gates = checks.map((check): FoundGate => {
    const id = names.get(check) as string;
    // Packages are built in the order of their dependencies only for a gate that requires the build.
    const isUnordered = /^(build|compile)/.test(check.meaning.name) && !required.has(id);
    const form = (isUnordered ? undefined : perPackage(check, reading, workspace)) ?? check;
    const requires = new Set(check.after.flatMap((other) => gateOf(other) ?? []));
    requires.delete(id);
    const allowEmpty =
      form.isPerPackage && roleOf(check) === "test" && mayRunNoTest(form.runs, sources, workspace);
    return {
      ...form,
      id,
      runs: withUntrackedFiles(form.runs),
      requires: [...requires],
      allowEmpty,
    };
  });

  const whyNoGate = (check: Check): string | undefined => {
    const cover = passedOver.get(check);
    if (names.has(check)) return undefined;
    if (!cover) return "it is past the limits of a model";
    return typeof cover === "string" ? cover : `it is another form of ${gateOf(check)}`;
  };
  return { gates: withoutCircles(gates), leftOut: leftOutOf(read, whyNoGate) };
}

/** Two jobs can run the same two checks in opposite orders. */
function withoutCircles(gates: FoundGate[]): FoundGate[] {
  const kept = new Map<string, string[]>();
  for (const { id, requires } of gates) {
    const leadsBack = (other: string): boolean =>
      reachable([other], (one) => kept.get(one) ?? []).has(id);
    kept.set(
      id,
      requires.filter((other) => !leadsBack(other)),
    );
  }
  return gates.map((gate) => ({ ...gate, requires: kept.get(gate.id) ?? [] }));
}
