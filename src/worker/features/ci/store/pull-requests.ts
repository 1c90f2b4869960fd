import type { PullRequest } from "../../../../core/ci/facts.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Database } from "../../../platform/storage/database.ts";

/** How many of the latest deliveries about pull requests are searched for a branch's. */
const RECENT_DELIVERIES = 500;

const FACT = "SELECT data -> '$.facts[0]' AS fact FROM deliveries JOIN events USING (seq)";

/** Pull requests as their deliveries last described them. */
export class PullRequestStore {
  static readonly calls = { name: "pullRequests", reads: ["latest", "openAt"] } as const;

  readonly #db: Database;

  constructor({ db }: RecordContext) {
    this.#db = db;
  }

  latest(number: number): PullRequest | undefined {
    const query = `${FACT} WHERE subject = ? ORDER BY provider_time DESC, seq DESC LIMIT 1`;
    const row = this.#db.first<{ fact: string }>(query, `pull ${number}`);
    return row && JSON.parse(row.fact);
  }

  /** The open pull request of one of the repository's own branches, or else of a head commit. */
  openAt({ commit, branch }: { commit?: string; branch: string | null }): PullRequest | undefined {
    const row = this.#db.first<{ number: number }>(
      `SELECT fact ->> 'number' AS number FROM (
         ${FACT} WHERE subject GLOB 'pull *' ORDER BY seq DESC LIMIT ?)
       WHERE iif(?2 IS NULL, fact ->> 'commit' = ?3,
                 fact ->> '$.open.branch' = ?2 AND NOT fact ->> '$.open.isFork')`,
      ...[RECENT_DELIVERIES, branch, commit ?? null],
    );
    const pull = row && this.latest(row.number);
    return pull?.open && pull;
  }
}
