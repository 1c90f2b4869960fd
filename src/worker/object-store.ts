import { DurableObject } from "cloudflare:workers";
import { ObjectReader } from "../core/git/reader.ts";
import { backupQueries } from "./features/backup/git-queries.ts";
import { ciQueries } from "./features/ci/git-queries.ts";
import { collectionQueries } from "./features/collection/git-queries.ts";
import { gateQueries } from "./features/gates/git-queries.ts";
import { learningQueries } from "./features/learnings/git-queries.ts";
import { researchQueries } from "./features/research/git-queries.ts";
import { reviewQueries } from "./features/reviews/git-queries.ts";
import { runQueries } from "./features/runs/git-queries.ts";
import { taskQueries } from "./features/tasks/git-queries.ts";
import { objectOutdated } from "./platform/call-object.ts";
import type {
  ObjectStoreObject,
  QueryAnswer,
  Reply,
  Uploaded,
} from "./platform/durable-objects.ts";
import { toReply } from "./platform/durable-objects.ts";
import type { Env } from "./platform/env.ts";
import type { GitQueries } from "./platform/object-store/git-query.ts";
import { OBJECT_MIGRATIONS } from "./platform/object-store/migrations.ts";
import { objectQueries } from "./platform/object-store/queries.ts";
import { StoredObjects } from "./platform/object-store/stored-objects.ts";
import { storeUpload } from "./platform/object-store/upload.ts";
import { Database } from "./platform/storage/database.ts";
import { bury, isBuried, repoDeleted } from "./platform/storage/tombstone.ts";

/** A longer list waits for the next round of the exchange. */
const MAX_MISSING_IDS = 50_000;

const QUERIES: readonly GitQueries[] = [
  objectQueries,
  gateQueries,
  ciQueries,
  researchQueries,
  learningQueries,
  runQueries,
  taskQueries,
  reviewQueries,
  backupQueries,
  collectionQueries,
];

const BY_SUBJECT = new Map(QUERIES.map(({ subject, queries }) => [subject, queries]));

/** A repository's git objects. It is apart from the record so that a grep delays no webhook. */
export class ObjectStore extends DurableObject<Env> implements ObjectStoreObject {
  #opened: StoredObjects | undefined;

  get #store(): StoredObjects {
    if (!this.#opened) {
      if (isBuried(this.ctx.storage)) throw repoDeleted();
      const db = new Database(this.ctx.storage);
      db.migrate(OBJECT_MIGRATIONS);
      this.#opened = new StoredObjects(db);
    }
    return this.#opened;
  }

  async erase(): Promise<void> {
    this.#opened = undefined;
    await bury(this.ctx.storage);
  }

  upload(zipped: Uint8Array): Promise<Reply<Uploaded>> {
    return toReply(() => storeUpload(this.#store, zipped));
  }

  query(subject: string, name: string, input: unknown): Promise<Reply<QueryAnswer>> {
    return toReply(async () => {
      const query = BY_SUBJECT.get(subject)?.[name];
      if (!query) throw objectOutdated();
      const objects = new ObjectReader(this.#store);
      const answer = await toReply(() => query(objects, input as never, this.#store));
      return { answer, missing: new Map([...objects.missing].slice(0, MAX_MISSING_IDS)) };
    });
  }
}
