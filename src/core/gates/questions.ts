import { short } from "../git/object.ts";
import type { Proof } from "../harness/proof.ts";
import { plural } from "../text.ts";
import type { CheckName, CheckOutcomes } from "./checks.ts";
import { CHECKS } from "./checks.ts";
import type { JudgedGate, JudgedObligation, Question } from "./completion.ts";
import { NOTHING_TO_DO } from "./gate-status.ts";
import { byId } from "./model.ts";
import { outsideScope } from "./scope.ts";
import type { Survey } from "./survey.ts";
import type { Task } from "./task.ts";
import { listed } from "./wording.ts";

export interface Readings {
  survey: Survey;
  task: Task | undefined;
  gates: readonly JudgedGate[];
  obligations: readonly JudgedObligation[];
  checks: CheckOutcomes;
  proof: Proof;
}

type Answer = Omit<Question, "id" | "question">;

/** The questions that a person would ask of finished work. They inform, and refuse nothing. */
export function answerQuestions(readings: Readings): Question[] {
  const obligations = byId(readings.obligations);
  const obligation = (id: string): Answer => {
    const { status, reason, remediation } = obligations.get(id) as JudgedObligation;
    return { status, evidence: reason, source: `obligation ${id}`, remediation };
  };
  const commands = readings.gates.filter((gate) => gate.required && !isCheck(gate, readings));
  const waived = readings.gates.filter((gate) => gate.waived && !isCheck(gate, readings));
  const hasModel = readings.survey.model.status === "ok";

  const answers: [string, string, Answer][] = [
    ["implemented", "Is the change made?", obligation("implementation")],
    [
      "tested",
      "Do the gates that it needs pass?",
      hasModel ? tested(commands) : obligation("tests"),
    ],
    ["regression-tested", "Does a test of it fail without it?", regressionTested(readings)],
    ["documented", "Are the docs checked?", obligation("docs")],
    ["generated", "Are generated files current?", obligation("generated")],
    ["in-scope", "Did it stay within the task's scope?", inScope(readings)],
    ["researched", "Are the task's gaps closed?", check("research", readings)],
    ["artefacts-valid", "Do its artefacts lint clean?", check("artefacts", readings)],
    ["reviewed", "Did an independent review approve it?", check("review", readings)],
    ["committed", "Is it committed?", obligation("commit")],
    ["pushed", "Is it pushed?", obligation("push")],
    ["ci", "Did CI pass it?", passedInCi([...commands, ...waived], hasModel)],
    ["converged", "Does HEAD contain the default branch?", converged(readings.survey)],
    ["integrated", "Is it on the default branch?", obligation("target")],
    ["deployed", "Is it deployed?", obligation("deploy")],
    ["deployment-verified", "Was the deployment verified?", obligation("verify")],
  ];
  return answers.map(([id, question, answer]) => ({ id, question, ...answer }));
}

function isCheck({ id }: JudgedGate, { survey: { model } }: Readings): boolean {
  return model.status === "ok" && model.model.gates.some((gate) => gate.id === id && gate.check);
}

function from(source: string, remedy: string): (status: Answer["status"], read: string) => Answer {
  return (status, evidence) => {
    const isSettled = status === "pass" || status === "exempt";
    return { status, evidence, source, remediation: isSettled ? NOTHING_TO_DO : remedy };
  };
}

/** The gates come with those that refuse first, but in no order among those. */
function tested(gates: readonly JudgedGate[]): Answer {
  const worst = gates.find(({ status }) => status === "fail") ?? gates[0];
  const answer = from("the gates", worst?.remediation ?? NOTHING_TO_DO);
  if (!worst) return answer("exempt", "the plan requires no gate to run");
  return answer(worst.status, listed(gates.map(({ id, status }) => `${id}: ${status}`)));
}

function passedInCi(gates: readonly JudgedGate[], hasModel: boolean): Answer {
  const answer = from("the gates' ci runs", hasModel ? "git push" : "proofhouse gates validate");
  if (!hasModel) return answer("unknown", "there is no model to say what CI should run");
  if (gates.length === 0) return answer("exempt", "the plan requires no gate to run");
  const nameOf = ({ id, waived }: JudgedGate): string => (waived ? `${id} (waived)` : id);
  const failed = gates.filter(({ trust, status, waived, evidence }) =>
    waived ? evidence?.trust === "ci" : trust === "ci" && status === "fail",
  );
  if (failed.length > 0) return answer("fail", `CI failed ${listed(failed.map(nameOf))}`);
  const silent = gates.filter(({ trust }) => trust !== "ci").map(nameOf);
  if (silent.length > 0) return answer("queued", `CI has not reported ${listed(silent)}`);
  return answer("pass", `CI passed ${plural(gates.length, "required gate")}`);
}

function regressionTested({ survey, proof }: Readings): Answer {
  const answer = from("the change's tests, on the base's code", proof.remediation);
  if (proof.status === "pass") return answer("pass", proof.reason);
  if (survey.unknownChange) return unknownChange();
  if (!survey.implied.get("tests")?.count)
    return answer("exempt", "no changed path selects a gate");
  return answer(proof.status, proof.reason);
}

function inScope({ survey, task }: Readings): Answer {
  const source = "the task's scope";
  if (!task?.scope.length) {
    return from(source, "proofhouse task start TEXT --scope PATH")(
      "unknown",
      "no scope is declared",
    );
  }
  if (survey.unknownChange) return unknownChange();
  const answer = from(source, "undo the changes outside the scope");
  const outside = outsideScope(task.scope, survey.changedByTask ?? survey.plan.changed);
  if (outside.length > 0) {
    return answer("fail", `outside ${listed(task.scope)}: ${listed(outside)}`);
  }
  return answer("pass", `every changed path is within ${listed(task.scope)}`);
}

function unknownChange(): Answer {
  const answer = from("the change", "proofhouse gates check --base REV");
  return answer("unknown", "the change could not be measured");
}

function check(name: CheckName, { checks }: Readings): Answer {
  const outcome = checks[name];
  const answer = from(`check ${name}`, outcome?.remediation ?? CHECKS[name].remedy);
  if (outcome) return answer(outcome.status, outcome.reason);
  return answer("unknown", CHECKS[name].whenAbsent);
}

function converged({ head, tip, fork }: Survey): Answer {
  const source = "the trusted tip";
  if (!tip) {
    const answer = from(source, "proofhouse push, on the default branch, by CI or a maintainer");
    return answer("unknown", "no trusted tip has been reported");
  }
  if (!head || fork === undefined) {
    return from(source, "git fetch")("unknown", `HEAD cannot be compared with ${short(tip)}`);
  }
  const answer = from(source, `git fetch && git merge ${short(tip)}`);
  if (fork === tip) return answer("pass", `${short(head)} contains ${short(tip)}`);
  return answer("fail", `${short(head)} does not contain ${short(tip)}`);
}
