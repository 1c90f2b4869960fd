import type { gateOperations } from "../../../api/gates.ts";
import { requireModel } from "../../../core/gates/read-model.ts";
import { leftOutBy, schedule } from "../../../core/gates/schedule.ts";
import { countsOf } from "../../../core/tests/results.ts";
import type { Handlers } from "../../platform/handler.ts";
import { TaskStore } from "../tasks/store/tasks.ts";
import { acceptHarness, approveModel, waiveGate } from "./approve.ts";
import { gateQueries } from "./git-queries.ts";
import { askOfRunner, believeJob, noteRunner, placeOfRun } from "./job.ts";
import { judge } from "./judge.ts";
import { ApprovalStore } from "./store/approvals.ts";
import { GateRunStore } from "./store/gate-runs.ts";
import { RunTestStore } from "./store/run-tests.ts";
import { VerdictStore } from "./store/verdicts.ts";
import { judgeWaitingAgain } from "./waiting.ts";

export const gateHandlers: Handlers<typeof gateOperations> = {
  async judgeCompletion({ repo, actor, query, body }) {
    const { task, commit, tree, head = null, branch = null, dirty_submodules, checkout } = query;
    const job = { base: query.job_base, head: query.job_head };
    const changed = body.changed ?? undefined;
    const base = body.base ?? undefined;
    // A verdict on the caller's own account of the change is no news about the work.
    const isNews = actor.role !== "reader" && !query.peek && !changed && base === undefined;
    const { completion } = await judge(repo, {
      task,
      commit,
      changed,
      base,
      onDemand: body.on_demand ?? false,
      snapshot: tree ? { tree, head, branch, dirty_submodules, checkout } : undefined,
      session: actor.name,
      job: await believeJob(repo, actor, commit ?? head, job),
      strictness: query.trust,
      asker: isNews ? actor : undefined,
    });
    return completion;
  },

  async scheduleGates({ repo, actor, body }) {
    const { snapshot, task_id: task, gates: named, built, platform } = body;
    const { job, ...ask } = await askOfRunner(repo, actor, body);
    const { completion, survey } = await judge(repo, { ...ask, job, onDemand: body.on_demand });
    const trust = actor.role === "ci" ? "ci" : "local";
    const runner = { named, built, trust, platform, session: actor.name } as const;
    const steps = schedule(requireModel(survey.model), completion.gates, runner);

    if (job?.head && snapshot.head) {
      await repo.update(GateRunStore).standIn(actor, job.head, snapshot.head);
    }
    if (job && named.length === 0) {
      const { run, name } = body.job;
      const leftOut = leftOutBy(steps, requireModel(survey.model));
      await noteRunner(repo, actor, [snapshot.head, job.head], { run, job: name, leftOut });
    }
    if (task) await repo.update(TaskStore).follow(actor, task, snapshot);
    return steps;
  },

  async recordGateRun({ repo, actor, body }) {
    const { gate, command, exit, before, after, task_id, duration_ms, ran_at, output } = body;
    const place = await placeOfRun(repo, actor, before);
    const { tests, report_error } = body;
    const attested = await repo.git(gateQueries).attestRun({
      gate,
      command,
      exit,
      before,
      after,
      disturbed: body.disturbed,
      report_error,
      tests: tests && countsOf(tests),
    });
    const trust = actor.role === "ci" ? "ci" : "local";
    const run = { gate, ...attested, command, exit, trust, task_id, duration_ms, ran_at } as const;
    const url = trust === "ci" ? body.url : undefined;
    return repo.write(GateRunStore).record(
      actor,
      {
        ...run,
        ...place,
        url,
        checkout: before.checkout,
        tree: before.tree,
        platform: body.platform,
      },
      after,
      output,
      tests,
    );
  },

  listGateRuns: ({ repo, query }) => repo.read(GateRunStore).list(query),

  getGateRun: ({ repo, params }) => repo.read(GateRunStore).get(params.id),

  listFlakyTests: async ({ repo, query }) => ({
    items: await repo.read(RunTestStore).flaky(query),
  }),

  listGateTotals: ({ repo, query }) => repo.read(GateRunStore).totals(query),

  listVerdicts: ({ repo, query }) => repo.read(VerdictStore).list(query),

  async approve({ env, repo, actor, body }) {
    if (body.kind === "waiver") return waiveGate(repo, actor, body);
    const approval = await (body.kind === "model"
      ? approveModel(repo, actor, body)
      : acceptHarness(repo, actor, body));
    await judgeWaitingAgain(env, repo);
    return approval;
  },

  listApprovals: ({ repo, query }) => repo.read(ApprovalStore).list(query),
};
