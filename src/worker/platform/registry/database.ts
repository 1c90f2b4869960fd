import reposAndTokens from "../../../../migrations/registry/0001_repos_and_tokens.sql";
import signingKeys from "../../../../migrations/registry/0002_signing_keys.sql";
import sessions from "../../../../migrations/registry/0003_sessions.sql";
import people from "../../../../migrations/registry/0004_people.sql";
import type { Env } from "../env.ts";

/** By file name, in wrangler's own table, so that `wrangler d1 migrations` agrees with us. */
const MIGRATIONS = {
  "0001_repos_and_tokens.sql": reposAndTokens,
  "0002_signing_keys.sql": signingKeys,
  "0003_sessions.sql": sessions,
  "0004_people.sql": people,
};

let migrated = false;

/** The registry, brought up to date the first time that this isolate uses it. */
export async function registry(env: Env): Promise<D1Database> {
  if (!migrated) {
    await migrate(env.REGISTRY);
    migrated = true;
  }
  return env.REGISTRY;
}

async function migrate(db: D1Database): Promise<void> {
  const [, applied] = await db.batch<{ name: string }>([
    db.prepare(`CREATE TABLE IF NOT EXISTS d1_migrations (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      name TEXT UNIQUE,
      applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)`),
    db.prepare("SELECT name FROM d1_migrations"),
  ]);
  for (const [name, script] of Object.entries(MIGRATIONS)) {
    if (applied?.results.some((row) => row.name === name)) continue;
    const note = db.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name);
    // Of two requests that race, one loses its batch and then finds the work done.
    await db.batch([note, db.prepare(script)]).catch(async (error) => {
      const isDone = db.prepare("SELECT 1 FROM d1_migrations WHERE name = ?").bind(name);
      if (!(await isDone.first())) throw error;
    });
  }
}
