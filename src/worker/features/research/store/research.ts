import type { Page } from "../../../../api/paging.ts";
import { type Actor, isTrusted } from "../../../../core/actor.ts";
import type { CheckOutcome } from "../../../../core/check.ts";
import { Problem } from "../../../../core/problem.ts";
import {
  outcomeOf,
  standingAfter,
  standingAtStart,
  withAttempts,
} from "../../../../core/research/attempts.ts";
import type { Entry } from "../../../../core/research/context.ts";
import { MAX_ATTEMPTS } from "../../../../core/research/limits.ts";
import {
  type Asking,
  type Attempt,
  describeResearch,
  type TaskResearch,
  upgradedAttempt,
} from "../../../../core/research/task-research.ts";
import { originOf, type TaskSources } from "../../../../core/research/task-sources.ts";
import type { Verdict } from "../../../../core/research/verdict.ts";
import { AttachmentStore } from "../../../platform/record/attachments.ts";
import type { Journal } from "../../../platform/record/event-log.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { type PageRequest, seqBefore, toPage } from "../../../platform/storage/page.ts";
import { TaskStore } from "../../tasks/store/tasks.ts";
import {
  eachRefused,
  findResearch,
  gapsAnsweredAfter,
  listAnswers,
  type ResearchEvents,
  type ResearchRow,
  researchProjection,
} from "./tables.ts";

interface FrozenSources {
  sources: TaskSources;
  commit: string | null;
  registration: number;
  /** No more submissions count until a maintainer answers. */
  isSpent: boolean;
}

/** Each task's frozen sources, its attempts, and the answers that people gave. */
export class ResearchStore {
  static readonly calls = {
    name: "research",
    reads: ["get", "frozen", "asking", "outcome"],
    writes: ["register", "record", "answer"],
  } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<ResearchEvents>;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#journal = context.log.journal(researchProjection(context));
  }

  /** Sources are frozen, except that ci or a maintainer can replace what an agent registered. */
  register(actor: Actor, task: string, sources: TaskSources): TaskResearch {
    const { store } = this.#context;
    store(TaskStore).open(task);
    const row = findResearch(this.#context, task);
    if (row && JSON.stringify(this.#sources(row)) === JSON.stringify(sources)) {
      return this.get(task);
    }
    if (row && (row.origin === "trusted" || !isTrusted(actor))) {
      const detail = "This task's sources are frozen. A maintainer can add an answer to them.";
      throw Problem.conflict("sources-frozen", detail);
    }
    if (sources.origin === "caller" && store(SettingStore).get().research.refuse_caller) {
      throw Problem.forbidden(
        "caller-refused",
        "This repository takes no gaps from an agent. Name an issue, or have ci or a maintainer register them.",
      );
    }
    const parts = this.#attach(actor, sources);
    const origin = originOf(actor);
    const standing = standingAtStart(sources);
    this.#journal.append("research.registered", actor, { task, origin, standing, parts });
    return this.get(task);
  }

  /** What a submission is judged against. */
  frozen(task: string): FrozenSources {
    const row = this.#row(task);
    const sources = this.#sources(row);
    // Answers come first, so that no registered entry can pose as one.
    const entries = [...listAnswers(this.#context, task), ...sources.entries];
    const commit = this.#context.store(TaskStore).get(task).head ?? null;
    const { registration, spent } = row;
    return {
      sources: { ...sources, entries },
      commit,
      registration,
      isSpent: spent >= MAX_ATTEMPTS,
    };
  }

  /** Records an attempt. Once they are spent, it gives the last one's verdict again instead. */
  record(actor: Actor, task: string, registration: number, attempt: Attempt): Verdict {
    this.#context.store(TaskStore).open(task);
    const row = this.#row(task);
    if (row.registration !== registration) {
      const detail = "The task's sources were replaced while this was being judged. Submit again.";
      throw Problem.conflict("sources-replaced", detail);
    }
    if (row.latest && row.spent >= MAX_ATTEMPTS) {
      return this.#attempt(row.latest).verdict;
    }

    const standing = standingAfter(attempt.verdict);
    const spent = row.spent + (standing.state === "refused" ? 1 : 0);
    const verdict = withAttempts(attempt.verdict, spent, this.#sources(row).gaps);
    const parts = this.#attach(actor, { ...attempt, verdict });
    this.#journal.append("research.judged", actor, { task, standing, spent, parts });
    return verdict;
  }

  answer(actor: Actor, task: string, { gap, answer }: { gap?: string; answer: string }): Entry {
    this.#context.store(TaskStore).open(task);
    const { gaps } = this.#sources(this.#row(task));
    if (gap !== undefined && !gaps.some(({ id }) => id === gap)) {
      const detail = "The task has no such gap. `proofhouse research gaps` lists them.";
      throw Problem.invalid("gap-unknown", detail, { errors: [{ pointer: "/gap", detail }] });
    }
    this.#journal.append("research.answered", actor, { task, gap: gap ?? null }, answer);
    return listAnswers(this.#context, task).at(-1) as Entry;
  }

  get(task: string): TaskResearch {
    const { spent, latest } = this.#row(task);
    return describeResearch(
      this.frozen(task).sources,
      { spent, latest: latest && this.#attempt(latest), unanswered: this.unanswered(task) },
      this.#context.store(SettingStore).get().research.requirement_paths,
    );
  }

  asking({ cursor, limit }: PageRequest): Page<Asking> {
    const rows = Iterator.from(this.eachAsking(seqBefore(cursor))).take(limit + 1);
    return toPage([...rows], limit, ({ task_id, questions }) => ({ task_id, questions }));
  }

  /** Newest first. An answer renews a task's attempts, and its other questions still wait. */
  *eachAsking(before = seqBefore(undefined)): Generator<Asking & { seq: number }> {
    for (const { task, seq } of eachRefused(this.#context, before)) {
      const questions = this.unanswered(task);
      if (questions.length > 0) yield { task_id: task, questions, seq };
    }
  }

  unanswered(task: string): Asking["questions"] {
    const { latest } = this.#row(task);
    if (!latest) return [];
    const answered = gapsAnsweredAfter(this.#context, task, latest[0] ?? 0);
    // An answer that names no gap is for them all.
    if (answered.includes(null)) return [];
    const { questions = [] } = this.#attempt(latest).verdict;
    return questions.filter(({ gap }) => !answered.includes(gap));
  }

  /** What the `research` gate makes of a task; nothing if it has no sources. */
  outcome(task: string): CheckOutcome | undefined {
    const row = findResearch(this.#context, task);
    if (!row) return undefined;
    const { refuse_caller } = this.#context.store(SettingStore).get().research;
    return outcomeOf(row.standing, row.spent, refuse_caller);
  }

  #row(task: string): ResearchRow {
    const row = findResearch(this.#context, task);
    if (row) return row;
    this.#context.store(TaskStore).get(task);
    const detail = "This task has no sources. Register them with `proofhouse research sources`.";
    throw Problem.conflict("sources-missing", detail);
  }

  #attach(actor: Actor, document: unknown): number[] {
    return this.#context.store(AttachmentStore).addText(actor, JSON.stringify(document));
  }

  #document<Document>(parts: readonly number[]): Document {
    return JSON.parse(this.#context.store(AttachmentStore).text(parts) as string);
  }

  #attempt(parts: readonly number[]): Attempt {
    return upgradedAttempt(this.#document(parts));
  }

  #sources(row: ResearchRow): TaskSources {
    return this.#document(row.sources);
  }
}
