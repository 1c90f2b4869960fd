import type { Calls } from "../api/calls.ts";
import { type OperationName, operations } from "../api/operations.ts";
import { approvalSubject, type ConfirmationRequest, isConfirmable } from "../api/sessions.ts";
import { Problem, type ProblemDocument, tolerate } from "../core/problem.ts";
import { awaitInBrowser, isAttended } from "./browser.ts";
import { warn } from "./output.ts";

/**
 * Puts to a maintainer, in a browser, what this token was refused, and gives the operation's answer.
 * So nobody need keep a maintainer's token where an agent could read it.
 */
export async function confirm(
  calls: Calls,
  url: string,
  request: ConfirmationRequest,
  refusal: Problem,
): Promise<unknown> {
  if (!isConfirmable(operations[request.operation as OperationName])) throw refusal;
  const isWaited = isAttended();
  // Nobody would be there to read the answer, which is all that these are for.
  if (!isWaited && isForItsAnswer(request)) throw refusal;
  const asked = await calls.requestConfirmation({ body: request }).catch(tolerate(403));
  if (!asked) throw refusal;
  // Judging uploads the files that the page will show, which a browser could not supply.
  const query = approvalSubject(request);
  if (query) await calls.judgeCompletion({ query });

  const page = url + asked.path;
  if (!isWaited) {
    const detail = `${refusal.message} A maintainer can confirm it within an hour, at ${page}`;
    throw Problem.forbidden("forbidden", detail);
  }
  warn("A maintainer has to confirm this in a browser.");
  const { state, answer, problem } = await awaitInBrowser(page, async () => {
    const held = await calls.getConfirmation({ params: { id: asked.id } });
    return held.state === "done" || held.state === "declined" ? held : undefined;
  });
  if (state === "declined") throw Problem.forbidden("confirmation-declined", "It was declined.");
  if (problem) throw new Problem(problem as ProblemDocument);
  return answer;
}

function isForItsAnswer({ operation }: ConfirmationRequest): boolean {
  const { method, path } = operations[operation as OperationName];
  return method === "GET" || /\/(tokens|invitations|webhooks\/git\w+)$/.test(path);
}
