import * as z from "zod";
import { type Hand, isAlike } from "../harness/readings.ts";
import { Problem } from "../problem.ts";
import type { JudgedGate } from "./completion.ts";
import { byId, DEFAULT_TIMEOUT_SECONDS, type Gate, type Model, reachable } from "./model.ts";
import { expandIds } from "./package-gates.ts";
import { isPass } from "./run.ts";
import { listed } from "./wording.ts";

export const stepSchema = z.object({
  id: z.string(),
  runs: z.string(),
  requires: z.array(z.string()).describe("Its prerequisites, and theirs."),
  cwd: z.string().optional().describe("From the repository's root."),
  env: z.record(z.string(), z.string()).optional(),
  timeout_seconds: z.int(),
  reports: z.array(z.string()).optional().describe("Globs, from the repository's root."),
  allow_empty: z.boolean().optional(),
  setup: z.string().optional().describe("Prepares the place of a cross-check."),
});
export type Step = z.infer<typeof stepSchema>;

export const scheduleSchema = z.object({
  run: z.array(stepSchema).describe("Prerequisites first."),
  skip: z.array(z.object({ id: z.string(), reason: z.string() })),
  jobs: z.int().describe("How many may run at once."),
});
export type Schedule = z.infer<typeof scheduleSchema>;

export interface Runner extends Hand {
  /** Gates to run whatever their status. Without any, the planned ones. */
  named: readonly string[];
  /** By gate, the inputs' hash of its last run in the runner's checkout, if that run passed. */
  built?: Record<string, string>;
}

/** What `gates run` has to do. `judged` must count only `ci` passes when the runner is CI. */
export function schedule(model: Model, judged: readonly JudgedGate[], runner: Runner): Schedule {
  const { named, built = {} } = runner;
  const planned = judged.filter(({ status }) => status !== "exempt").map(({ id }) => id);
  const passed = judged.filter((gate) => isDone(gate, runner));
  const ready = judged.filter(
    (gate) =>
      (gate.status === "exempt" || isDone(gate, runner)) &&
      gate.inputs_hash !== undefined &&
      built[gate.id] === gate.inputs_hash,
  );
  return scheduleFrom(model, named, { planned, passed: byId(passed), ready: byId(ready) });
}

/** The same when there is no record to ask, so that nothing counts as done. */
export function scheduleAfresh(
  model: Model,
  named: readonly string[],
  planned: string[],
): Schedule {
  return scheduleFrom(model, named, { planned, passed: new Map(), ready: new Map() });
}

interface Progress {
  planned: string[];
  passed: Map<string, JudgedGate>;
  /** Those whose output, for these inputs, is what the checkout now holds. */
  ready: Map<string, JudgedGate>;
}

function scheduleFrom(model: Model, asked: readonly string[], progress: Progress): Schedule {
  const named = expandIds(model, asked);
  const { planned, passed, ready } = progress;
  for (const id of named) commandOf(model, id);
  const gates = byId(model.gates);

  const unpassed = planned.filter((id) => gates.get(id)?.runs && !passed.has(id));
  const due = named.length > 0 ? named : unpassed;
  // A pass says that a build worked somewhere. What comes after it needs its output here.
  const needed = new Set([...due, ...prerequisitesOf(model, due)]);
  const running = new Set(
    [...needed].filter((id) => gates.get(id)?.runs && (due.includes(id) || !ready.has(id))),
  );

  const wanted = named.length > 0 ? needed : new Set(planned);
  const result: Schedule = { run: [], skip: [], jobs: model.jobs ?? 1 };
  for (const gate of prerequisitesFirst(model)) {
    const { id, runs, check } = gate;
    if (running.has(id)) {
      result.run.push(stepOf(model, id));
    } else if (wanted.has(id)) {
      const settler = check ? "the service judges it" : "only its CI job reports it";
      const pass = passed.get(id)?.reason ?? "it last ran here on these inputs";
      result.skip.push({ id, reason: runs ? pass : settler });
    }
  }
  return result;
}

/** The gates that a CI job's green could be taken to speak for, and that a schedule does not run. */
export function leftOutBy({ run }: Schedule, { gates }: Model): string[] {
  const running = byId(run);
  return gates.flatMap(({ id, runs, job }) => (runs && job && !running.has(id) ? id : []));
}

/** How to run one gate's command. */
function stepOf(model: Model, id: string): Step {
  const {
    cwd,
    env,
    reports,
    allowEmpty,
    setup,
    timeoutSeconds = DEFAULT_TIMEOUT_SECONDS,
  } = gateOf(model, id);
  const requires = [...prerequisitesOf(model, [id])];
  return {
    id,
    runs: commandOf(model, id),
    requires,
    cwd,
    env,
    timeout_seconds: timeoutSeconds,
    reports,
    allow_empty: allowEmpty,
    setup,
  };
}

/** How to run a gate where nothing has been built: its prerequisites first. */
export function stepsEndingIn(model: Model, id: string): Step[] {
  return scheduleAfresh(model, [id], []).run;
}

function prerequisitesOf(model: Model, ids: readonly string[]): Set<string> {
  const gates = byId(model.gates);
  const requires = (id: string): string[] => gates.get(id)?.requires ?? [];
  return reachable(ids.flatMap(requires), requires);
}

function isDone(gate: JudgedGate, runner: Runner): boolean {
  const { status, evidence, inputs_hash, awaits_ci, harness } = gate;
  const inCi = runner.trust === "ci";
  // A cross-check is compared with a run of the gate from the same place.
  const isUnchecked = inCi
    ? harness?.status === "queued" || harness?.by_diff
    : harness?.status === "queued" && !harness.awaits_ci;
  if (isUnchecked && evidence && !isAlike(evidence, runner)) return false;
  // A pull request's head is credited with what its merge passed, but a job tests what it has.
  if (inCi) return status === "pass" && evidence?.inputs_hash === inputs_hash;
  // A second local pass would bring a gate that awaits CI no further.
  if (status === "fail") return awaits_ci === true;
  return status === "pass" || (status === "queued" && evidence !== undefined && isPass(evidence));
}

export function gateOf(model: Model, id: string): Gate {
  const gate = model.gates.find((candidate) => candidate.id === id);
  if (gate) return gate;
  const known = listed(model.gates.map((candidate) => candidate.id)) || "none";
  throw Problem.invalid("gate-unknown", `${model.path} has no gate "${id}". It has: ${known}.`);
}

export function commandOf(model: Model, id: string): string {
  const { runs } = gateOf(model, id);
  if (runs) return runs;
  throw Problem.invalid("gate-not-runnable", `Gate ${id} has no command, so it cannot be run.`);
}

/** In the model's order, as far as `requires` allows. A model has no cycles. */
function prerequisitesFirst(model: Model): Set<Gate> {
  const gates = byId(model.gates);
  const ordered = new Set<Gate>();
  function add(gate: Gate | undefined): void {
    if (!gate || ordered.has(gate)) return;
    for (const id of gate.requires) add(gates.get(id));
    ordered.add(gate);
  }
  model.gates.forEach(add);
  return ordered;
}
