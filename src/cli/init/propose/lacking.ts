import type { Gate } from "../../../core/gates/model.ts";
import type { Git } from "../../git/git.ts";
import { type Meaning, programsIn } from "../commands/meaning.ts";
import { linesOf } from "../commands/shell.ts";
import { doesTheWorkOf } from "./choose.ts";
import { type FoundGate, findGates } from "./find-gates.ts";
import { readCheckout } from "./read-checkout.ts";

/** The checks that CI runs on a pull request, and that none of these gates stands for. */
export async function lackingChecks(git: Git, gates: readonly Gate[]): Promise<FoundGate[]> {
  const { reading, workspace } = await readCheckout(git);
  const commands = gates.flatMap(({ runs = "", cwd = "", env, each }) =>
    linesOf(runs).map(({ text }) => ({
      cwd,
      each,
      meaning: reading.describer.describe(text, cwd, env),
    })),
  );

  function isCovered({ runs, cwd, meaning, origin }: FoundGate): boolean {
    const isLeftToCi = ({ runs: own, job, step }: Gate): boolean =>
      !own &&
      job === origin?.job.link?.job &&
      (!step || !!origin?.steps.some(({ name }) => name === step));
    if (
      gates.some(
        (gate) =>
          (gate.runs === runs && (gate.cwd ?? "") === cwd) || (gate.job && isLeftToCi(gate)),
      )
    )
      return true;

    const isDone = (wanted: Meaning): boolean =>
      commands.some((command) =>
        command.each && wanted.across
          ? command.meaning.bare.split(" ").includes(wanted.across.script)
          : command.cwd === cwd &&
            doesTheWorkOf(
              command.meaning,
              command.each ? { ...wanted, scope: command.meaning.scope } : wanted,
            ),
      );
    const parts = programsIn(meaning).filter(({ kind }) => kind === "check");
    return isDone(meaning) || (parts.length > 0 && parts.every(isDone));
  }
  return findGates(reading, workspace).gates.filter((found) => found.origin && !isCovered(found));
}
