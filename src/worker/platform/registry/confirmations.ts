import type { Confirmation, ConfirmationRequest } from "../../../api/sessions.ts";
import type { Actor } from "../../../core/actor.ts";
import { Problem, type ProblemDocument } from "../../../core/problem.ts";
import { seal, unseal } from "../access/seal.ts";
import type { RepoIdentity } from "../durable-objects.ts";
import type { Env } from "../env.ts";
import { registry } from "./database.ts";

const LIFETIME_MS = 60 * 60_000;

type State = Confirmation["state"];
export type Outcome = { answer?: unknown; problem?: ProblemDocument };

export interface HeldConfirmation {
  id: string;
  asker_id: string;
  asker_name: string;
  request: ConfirmationRequest;
  state: State;
  outcome: Outcome;
  expires: number;
}

/** Sealed, since a request or its answer can hold a secret. */
export async function saveConfirmation(
  env: Env,
  repo: RepoIdentity,
  asker: Actor,
  { id, request }: Pick<HeldConfirmation, "id" | "request">,
): Promise<void> {
  const db = await registry(env);
  const insert = db.prepare(
    `INSERT OR IGNORE INTO confirmations (id, repo_id, asker_id, asker_name, request, state, expires)
     VALUES (?, ?, ?, ?, ?, 'waiting', ?)`,
  );
  const sealed = await seal(env, JSON.stringify(request));
  await db.batch([
    db.prepare("DELETE FROM confirmations WHERE expires <= ?").bind(Date.now()),
    insert.bind(id, repo.id, asker.id, asker.name, sealed, Date.now() + LIFETIME_MS),
  ]);
}

export async function getConfirmation(
  env: Env,
  repo: RepoIdentity,
  id: string,
): Promise<HeldConfirmation> {
  const query = (await registry(env)).prepare(
    "SELECT * FROM confirmations WHERE repo_id = ? AND id = ? AND expires > ?",
  );
  type Row = Omit<HeldConfirmation, "request" | "outcome"> & { request: string; outcome?: string };
  const row = await query.bind(repo.id, id, Date.now()).first<Row>();
  if (!row) throw noSuchConfirmation();
  return {
    ...row,
    request: JSON.parse(await unseal(env, row.request)),
    outcome: row.outcome ? JSON.parse(await unseal(env, row.outcome)) : {},
  };
}

export function noSuchConfirmation(): Problem {
  const detail = "There is no such request, or it has expired. Run the command again.";
  return Problem.notFound("confirmation-not-found", detail);
}

/** Says whether it was in the state `from`. Of two requests that race, one moves it. */
export async function moveConfirmation(
  env: Env,
  id: string,
  [from, to]: [State, State],
  outcome: Outcome = {},
): Promise<boolean> {
  const update = (await registry(env)).prepare(
    "UPDATE confirmations SET state = ?, outcome = ? WHERE id = ? AND state = ?",
  );
  const sealed = await seal(env, JSON.stringify(outcome));
  return (await update.bind(to, sealed, id, from).run()).meta.changes > 0;
}
