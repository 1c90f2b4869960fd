import type { Actor } from "../../../../core/actor.ts";
import type { Contents, Delivery, Envelope } from "../../../../core/ci/delivery.ts";
import type { Fact, PullReview, Push, ReceivedFacts } from "../../../../core/ci/facts.ts";
import { asOfHead, type MergedResult, mergedResults } from "../../../../core/ci/merged-results.ts";
import { lastPush } from "../../../../core/ci/pushes.ts";
import { sha256Hex } from "../../../../core/digest.ts";
import { hasModel } from "../../../platform/models/model.ts";
import type { Journal, Logged } from "../../../platform/record/event-log.ts";
import { HeadStore } from "../../../platform/record/heads.ts";
import { Outbox } from "../../../platform/record/outbox.ts";
import { SettingStore } from "../../../platform/record/settings.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import type { Binding } from "../../../platform/storage/database.ts";
import type { GateRunEvents } from "../../gates/store/run-projection.ts";
import type { Targets } from "../git-queries.ts";
import { StatusStore } from "./statuses.ts";

const IS_PULL = "subject LIKE 'pull %'";

interface DeliveryEvents {
  "ci.delivered": Delivery;
}

/** The signed deliveries of a repository's webhooks, reduced to their facts. */
export class DeliveryStore {
  static readonly calls = {
    name: "deliveries",
    reads: ["targetsOf", "reviewsOf", "hasMergedResults"],
    writes: ["receive"],
    updates: ["creditHead"],
  } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<DeliveryEvents>;

  constructor(context: RecordContext) {
    this.#context = context;
    this.#journal = context.log.journal<DeliveryEvents>({
      "ci.delivered": (event) => this.#index(event),
    });
    // A cross-check names the tests that an earlier review's acceptance has to outlive a rebase with.
    context.log.listen<GateRunEvents>({
      "gate.ran": ({ data: { trial, trust, commit = "" } }) => {
        const isReviewed = trial && trust === "ci" && this.reviewsOf(commit).length > 0;
        if (isReviewed) context.store(Outbox).add({ kind: "accept", key: commit });
      },
    });
  }

  /** Stores a delivery, with the work that it calls for, and gives its id. */
  receive(envelope: Envelope, contents: Contents, origin: string): number {
    const { env, store } = this.#context;
    const actor = webhookOf(envelope);
    const facts = "facts" in contents ? contents.facts : [];
    const earlier = this.#earlier(facts);
    const { seq } = this.#journal.append("ci.delivered", actor, {
      ...envelope,
      ...(earlier ?? contents),
    });

    if (envelope.provider === "github") store(StatusStore).reachedAt(origin);

    const [fact] = facts;
    if (fact?.kind === "push" && !earlier) this.#moveBranch(actor, fact);
    // A repeat too, so that redelivering from the provider's page tries again whatever stalled.
    if (fact) store(Outbox).add({ kind: "credit", key: fact.commit });
    if (fact?.kind === "review") store(Outbox).add({ kind: "accept", key: fact.commit });
    if (
      fact?.kind === "pull-request" &&
      fact.open &&
      hasModel(env, store(SettingStore).get().model)
    ) {
      store(Outbox).add({ kind: "review", key: String(fact.number) });
    }
    return seq;
  }

  hasMergedResults(commit: string): boolean {
    return this.#mergedResults(commit).length > 0;
  }

  /** Files what GitLab said of a merge commit under the head that it merges, once each. */
  creditHead(merge: string, parents: string[]): void {
    const envelope: Envelope = { provider: "gitlab", event: "merged result", guid: "" };
    for (const fact of this.#mergedResults(merge).flatMap((result) => asOfHead(result, parents))) {
      if (this.#earlier([fact])) continue;
      this.#journal.append("ci.delivered", webhookOf(envelope), { ...envelope, facts: [fact] });
      this.#context.store(Outbox).add({ kind: "credit", key: fact.commit });
    }
  }

  reviewsOf(commit: string): PullReview[] {
    return [...this.#facts("commit_id = ? AND subject = 'reviews'", commit).keys()] as PullReview[];
  }

  /** The facts of a commit's pull requests, and of its runs in which a job's name holds one of `jobs`. */
  ofJobs(commit: string, jobs: readonly string[]): ReceivedFacts {
    return this.#facts(
      `commit_id = ?1 AND (${IS_PULL} OR subject IN (
         SELECT subject FROM deliveries, json_each(?2) WHERE commit_id = ?1 AND instr(job_names, value)
       ))`,
      commit,
      JSON.stringify(jobs),
    );
  }

  /** The same, for the one run that `report` tells of. */
  ofRun(report: Fact): Fact[] {
    return [
      ...this.#facts(
        `commit_id = ? AND (${IS_PULL} OR subject = ?)`,
        report.commit,
        subjectOf(report),
      ).keys(),
    ];
  }

  /** Commits whose pull requests all go into the default branch are left out. */
  targetsOf(commits: readonly string[]): Targets[] {
    const { db, store } = this.#context;
    const rows = db.all<{ commit_id: string; targets: string }>(
      `SELECT commit_id, json_group_array(DISTINCT target.value ->> 'commit') AS targets
       FROM deliveries JOIN events USING (seq), json_each(data, '$.facts[0].targets') AS target
       WHERE commit_id IN (SELECT value FROM json_each(?)) AND job_names = ''
         AND target.value ->> 'branch' != ?
       GROUP BY commit_id`,
      JSON.stringify(commits),
      store(SettingStore).get().default_branch,
    );
    const tip = store(HeadStore).trustedTip() ?? undefined;
    return rows.map((row) => ({ commit: row.commit_id, tip, targets: JSON.parse(row.targets) }));
  }

  #earlier(facts: readonly Fact[]): { repeats: number } | undefined {
    const query = "SELECT seq AS repeats FROM deliveries WHERE digest = ?";
    return this.#context.db.first(query, digestOf(facts));
  }

  #mergedResults(commit: string): MergedResult[] {
    const facts = this.#facts("commit_id = ? AND subject LIKE 'gitlab %'", commit);
    return mergedResults([...facts.keys()]);
  }

  #facts(condition: string, ...bindings: Binding[]): ReceivedFacts {
    const rows = this.#context.db.each<{ at: string; data: string }>(
      `SELECT at, data FROM deliveries JOIN events USING (seq) WHERE ${condition} ORDER BY seq`,
      ...bindings,
    );
    const received = new Map<Fact, string>();
    for (const { at, data } of rows) {
      for (const fact of JSON.parse(data).facts) received.set(fact, at);
    }
    return received;
  }

  #moveBranch(actor: Actor, push: Push): void {
    const latest = this.#facts(
      `subject = ?1
       AND provider_time = (SELECT max(provider_time) FROM deliveries WHERE subject = ?1)`,
      subjectOf(push),
    );
    const last = lastPush([...latest.keys()] as Push[]) as Push;
    if (last.at > push.at) return;
    this.#context.store(HeadStore).report(actor, { commit: last.commit, branches: [push.branch] });
  }

  #index({ seq, data }: Logged<Delivery>): void {
    const { db } = this.#context;
    const facts = "facts" in data ? data.facts : [];
    const [fact] = facts;
    if (!fact) {
      db.run("INSERT INTO deliveries (seq) VALUES (?)", seq);
      return;
    }
    const jobNames = facts.flatMap((job) => (job.kind === "job" ? [job.name] : [])).join("\n");
    const mergedInto = (fact.kind === "pull-request" && fact.mergedInto) || null;
    db.run(
      `INSERT INTO deliveries (seq, digest, commit_id, subject, provider_time, job_names, merged_into)
       VALUES (?, ?, ?, ?, ?, ?, ?)`,
      seq,
      digestOf(facts),
      fact.commit,
      subjectOf(fact),
      fact.at,
      jobNames,
      mergedInto,
    );
    db.run(
      "INSERT OR IGNORE INTO uncredited_commits (commit_id, lacks) VALUES (?1, ?1)",
      fact.commit,
    );
  }
}

function webhookOf({ provider }: Envelope): Actor {
  return { id: provider, name: `${provider} webhook`, role: "ci" };
}

/** Only the body is signed, so only what it says can tell a repeat from news. */
function digestOf(facts: readonly Fact[]): string {
  return sha256Hex(JSON.stringify(facts));
}

function subjectOf(fact: Fact): string {
  if (fact.kind === "push") return `branch ${fact.branch}`;
  if (fact.kind === "review") return "reviews";
  return fact.kind === "pull-request" ? `pull ${fact.number}` : `${fact.source} ${fact.run}`;
}
