import type { taskOperations } from "../../../api/tasks.ts";
import { finishRecord, refusals } from "../../../core/gates/finish.ts";
import { byId } from "../../../core/gates/model.ts";
import { requireObligation } from "../../../core/gates/obligation-kinds.ts";
import { judge } from "../gates/judge.ts";
import { issueReceipt } from "../receipts/issue.ts";
import type { Handlers } from "../../platform/handler.ts";

export const taskHandlers: Handlers<typeof taskOperations> = {
  async startTask({ repo, actor, body }) {
    const { tree, head, branch, dirty_submodules, ...task } = body;
    const snapshot = tree ? { tree, head, branch, dirty_submodules } : undefined;
    if (snapshot) {
      // Judging brings in the objects that later questions need, and shows up a misspelt obligation.
      const { completion } = await judge(repo, { snapshot });
      for (const id of task.requires) requireObligation(byId(completion.obligations), id);
    }
    const start = { head: head ?? undefined, branch: branch ?? undefined };
    return repo.write.tasks.start(actor, { ...task, ...start }, snapshot);
  },

  listTasks: ({ repo, query }) => repo.record.tasks.list(query),

  getTask: ({ repo, params }) => repo.record.tasks.get(params.id),

  async sendSnapshot({ repo, actor, params, body }) {
    await judge(repo, { task: params.id, snapshot: body, asker: actor });
    return repo.write.tasks.sendSnapshot(actor, params.id, body);
  },

  handOverTask: ({ repo, actor, params, body }) =>
    repo.write.tasks.handOver(actor, params.id, body.note),

  resumeTask: ({ repo, actor, params, body }) =>
    repo.write.tasks.resume(actor, params.id, body.branch ?? undefined),

  leaveTaskUnverified: ({ repo, actor, params, body }) =>
    repo.write.tasks.leaveUnverified(actor, params.id, body.why),

  async recordEvidence({ repo, actor, params, body }) {
    const { command, exit, before, after, output } = body;
    const covers = await repo.objects.attestEvidence({ covers: body.covers, before, after });
    const evidence = { task_id: params.id, tree: before.tree, command, exit, covers };
    await repo.write.obligationRuns.record(actor, evidence, after, output);
    return { ...evidence, discharged: exit === 0 };
  },

  async finishTask({ env, repo, actor, params: { id }, body: { outcome, note, snapshot } }) {
    const { completion } = await judge(repo, { task: id, snapshot, asker: actor });
    const finish = { id, outcome, note, record: finishRecord(completion) };
    const result = await repo.write.tasks.finish(actor, finish, refusals(outcome, completion));
    const receipt = result.finished ? await issueReceipt(env, repo, id) : undefined;
    return { ...result, receipt, completion: { ...completion, task: result.task } };
  },
};
