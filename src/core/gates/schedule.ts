import * as z from "zod";
import { Problem } from "../problem.ts";
import type { JudgedGate } from "./completion.ts";
import { byId, type Gate, type Model, reachable } from "./model.ts";
import { listed } from "./wording.ts";

export const scheduleSchema = z.object({
  run: z
    .array(z.object({ id: z.string(), runs: z.string(), requires: z.array(z.string()) }))
    .describe("Prerequisites first."),
  skip: z.array(z.object({ id: z.string(), reason: z.string() })),
});
export type Schedule = z.infer<typeof scheduleSchema>;

export interface Runner {
  /** Gates to run whatever their status. Without any, the planned ones. */
  named: readonly string[];
  inCi: boolean;
}

/** What `gates run` has to do. `judged` must count only `ci` passes when the runner is CI. */
export function schedule(model: Model, judged: readonly JudgedGate[], runner: Runner): Schedule {
  const gates = byId(model.gates);
  const standings = byId(judged);
  const { named, inCi } = runner;
  for (const id of named) commandOf(model, id);

  const planned = judged.filter(({ status }) => status !== "exempt").map(({ id }) => id);
  const wanted =
    named.length > 0 ? reachable(named, (id) => gates.get(id)?.requires ?? []) : new Set(planned);

  const result: Schedule = { run: [], skip: [] };
  for (const { id, runs, requires, check } of prerequisitesFirst(model)) {
    const standing = standings.get(id);
    if (!wanted.has(id) || !standing) continue;
    if (!runs) {
      result.skip.push({
        id,
        reason: check ? "the service judges it" : "only its CI job reports it",
      });
    } else if (isDone(standing, inCi) && !named.includes(id)) {
      result.skip.push({ id, reason: standing.reason });
    } else {
      result.run.push({ id, runs, requires });
    }
  }
  return result;
}

function isDone({ status, evidence, inputs_hash }: JudgedGate, inCi: boolean): boolean {
  // A pull request's head is credited with what its merge passed, but a job tests what it has.
  if (inCi) return status === "pass" && evidence?.inputs_hash === inputs_hash;
  // A second local pass would bring a gate that awaits CI no further.
  return status === "pass" || (status === "queued" && evidence?.exit === 0);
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
