import type { ResearchStanding } from "../../../../core/research/attempts.ts";
import type { Entry } from "../../../../core/research/context.ts";
import { MAX_ATTEMPTS } from "../../../../core/research/limits.ts";
import type { Origin } from "../../../../core/research/verdict.ts";
import type { Projection } from "../../../platform/record/event-log.ts";
import type { RecordContext } from "../../../platform/record/store.ts";

export interface ResearchEvents {
  "research.registered": {
    task: string;
    origin: Origin;
    standing: ResearchStanding;
    parts: number[];
  };
  "research.judged": { task: string; standing: ResearchStanding; spent: number; parts: number[] };
  "research.answered": { task: string; gap: string | null };
}

export interface ResearchRow {
  /** The event that registered the sources. */
  registration: number;
  /** That of whoever registered them. */
  origin: Origin;
  sources: number[];
  standing: ResearchStanding;
  spent: number;
  latest: number[] | null;
}

export function researchProjection({ db }: RecordContext): Projection<ResearchEvents> {
  return {
    "research.registered": ({ seq, data: { task, origin, standing, parts } }) => {
      db.run(
        `INSERT OR REPLACE INTO research (task, registration, origin, sources, standing)
         VALUES (?, ?, ?, ?, ?)`,
        task,
        seq,
        origin,
        JSON.stringify(parts),
        JSON.stringify(standing),
      );
    },
    "research.judged": ({ data: { task, standing, spent, parts } }) => {
      db.run(
        "UPDATE research SET standing = ?, spent = ?, latest = ? WHERE task = ?",
        JSON.stringify(standing),
        spent,
        JSON.stringify(parts),
        task,
      );
    },
    "research.answered": ({ seq, actor, data: { task, gap } }) => {
      db.run(
        "INSERT INTO research_answers (task, seq, gap, author) VALUES (?, ?, ?, ?)",
        task,
        seq,
        gap,
        actor.name,
      );
      db.run("UPDATE research SET spent = 0 WHERE task = ?", task);
    },
  };
}

export function findResearch({ db }: RecordContext, task: string): ResearchRow | undefined {
  const found = db.first<{ row: string }>(
    `SELECT json_object('registration', registration, 'origin', origin, 'sources', json(sources),
       'standing', json(standing), 'spent', spent, 'latest', json(latest)) AS row
     FROM research WHERE task = ?`,
    task,
  );
  return found && JSON.parse(found.row);
}

/** The unfinished tasks whose attempts ran out, whether or not an answer has renewed them. */
export function eachRefused(
  { db }: RecordContext,
  before: number,
): Iterable<{ task: string; seq: number }> {
  return db.each(
    `SELECT task, registration AS seq FROM research JOIN tasks ON tasks.id = task
     WHERE spent IN (0, ?) AND standing ->> 'state' = 'refused' AND finish_seq IS NULL
     AND registration < ? ORDER BY registration DESC`,
    MAX_ATTEMPTS,
    before,
  );
}

export function gapsAnsweredAfter(
  { db }: RecordContext,
  task: string,
  seq: number,
): (string | null)[] {
  const query = "SELECT gap FROM research_answers WHERE task = ? AND seq > ?";
  return db.all<{ gap: string | null }>(query, task, seq).map(({ gap }) => gap);
}

export function listAnswers({ db, log }: RecordContext, task: string): Entry[] {
  const rows = db.all<{ seq: number; gap: string | null; author: string }>(
    "SELECT seq, gap, author FROM research_answers WHERE task = ? ORDER BY seq",
    task,
  );
  return rows.map(({ seq, gap, author }, index) => ({
    kind: "answer",
    origin: "trusted",
    id: `answer-${index + 1}`,
    gap: gap ?? undefined,
    text: log.erasable(seq),
    author,
  }));
}
