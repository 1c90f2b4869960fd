import type { taskOperations } from "../../../api/tasks.ts";
import { finishRecord, refusals } from "../../../core/gates/finish.ts";
import { byId } from "../../../core/gates/model.ts";
import { requireObligation } from "../../../core/gates/obligation-kinds.ts";
import type { Handlers } from "../../platform/handler.ts";
import { gateQueries } from "../gates/git-queries.ts";
import { judgeGiven, keepGiven } from "../gates/harness.ts";
import { judge } from "../gates/judge.ts";
import { issueReceipt } from "../receipts/issue.ts";
import { ObligationRunStore } from "./store/obligation-runs.ts";
import { TaskStore } from "./store/tasks.ts";

export const taskHandlers: Handlers<typeof taskOperations> = {
  async startTask({ repo, actor, body }) {
    const { tree, head, branch, dirty_submodules, checkout, ...task } = body;
    const snapshot = tree ? { tree, head, branch, dirty_submodules, checkout } : undefined;
    // Judging brings in the objects that later questions need, and shows up a misspelt obligation.
    const judged = snapshot && (await judgeGiven(repo, snapshot));
    if (judged) {
      for (const id of task.requires) requireObligation(byId(judged.completion.obligations), id);
    }
    const start = { head: head ?? undefined, branch: branch ?? undefined };
    const started = await repo.write(TaskStore).start(actor, { ...task, ...start }, snapshot);
    await keepGiven(repo, actor, started.id, judged?.given);
    return started;
  },

  listTasks: ({ repo, query }) => repo.read(TaskStore).list(query),

  getTask: ({ repo, params }) => repo.read(TaskStore).withFinish(params.id),

  async sendSnapshot({ repo, actor, params, body }) {
    await judge(repo, { task: params.id, snapshot: body, asker: actor });
    return repo.write(TaskStore).sendSnapshot(actor, params.id, body);
  },

  renameTask: ({ repo, actor, params, body }) =>
    repo.write(TaskStore).rename(actor, params.id, body.task),

  async handOverTask({ repo, actor, params: { id }, body }) {
    const { given } = await judgeGiven(repo, undefined, id);
    const task = await repo.write(TaskStore).handOver(actor, id, body.note);
    await keepGiven(repo, actor, id, given);
    return task;
  },

  resumeTask: ({ repo, actor, params, body }) =>
    repo.write(TaskStore).resume(actor, params.id, body.branch ?? undefined),

  leaveTaskUnverified: ({ repo, actor, params, body }) =>
    repo.write(TaskStore).leaveUnverified(actor, params.id, body.why),

  async recordEvidence({ repo, actor, params, body }) {
    const { command, exit, before, after, output } = body;
    const covers = await repo
      .git(gateQueries)
      .attestEvidence({ covers: body.covers, before, after, disturbed: body.disturbed });
    const evidence = { task_id: params.id, tree: before.tree, command, exit, covers };
    await repo.write(ObligationRunStore).record(actor, evidence, after, output);
    return { ...evidence, discharged: exit === 0 };
  },

  async finishTask({ env, repo, actor, params: { id }, body: { outcome, note, snapshot } }) {
    const { completion } = await judge(repo, { task: id, snapshot, asker: actor });
    const finish = { id, outcome, note, record: finishRecord(completion) };
    const result = await repo.write(TaskStore).finish(actor, finish, refusals(outcome, completion));
    const receipt = result.finished ? await issueReceipt(env, repo, id) : undefined;
    return { ...result, receipt, completion: { ...completion, task: result.task } };
  },
};
