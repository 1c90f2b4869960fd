import { DurableObject } from "cloudflare:workers";
import objectsSchema from "../../migrations/objects/0001_objects.sql";
import gatesSchema from "../../migrations/objects/0002_gates.sql";
import collectionSchema from "../../migrations/objects/0003_collection.sql";
import type { ObjectType } from "../core/git/object.ts";
import { ObjectReader } from "../core/git/reader.ts";
import type { Env } from "./platform/env.ts";
import { Database } from "./platform/storage/database.ts";
import { type Outcome, toOutcome } from "./platform/durable-objects.ts";
import { bury, isBuried, repoDeleted } from "./platform/storage/tombstone.ts";
import type { Question } from "./platform/object-store/git-query.ts";
import { questions } from "./objects/questions.ts";
import { StoredObjects } from "./platform/object-store/stored-objects.ts";
import { storeUpload, type Uploaded } from "./platform/object-store/upload.ts";

/** A longer list waits for the next round of the exchange. */
const MAX_MISSING_IDS = 50_000;

export interface Answer {
  answer: unknown;
  missing: Map<string, ObjectType>;
}

/** A repository's git objects. It is apart from the record so that a grep delays no webhook. */
export class ObjectStore extends DurableObject<Env> {
  #opened: StoredObjects | undefined;

  get #store(): StoredObjects {
    if (!this.#opened) {
      if (isBuried(this.ctx.storage)) throw repoDeleted();
      const db = new Database(this.ctx.storage);
      db.migrate([objectsSchema, gatesSchema, collectionSchema]);
      this.#opened = new StoredObjects(db);
    }
    return this.#opened;
  }

  async erase(): Promise<void> {
    this.#opened = undefined;
    await bury(this.ctx.storage);
  }

  upload(zipped: Uint8Array): Promise<Outcome<Uploaded>> {
    return toOutcome(() => storeUpload(this.#store, zipped));
  }

  ask(name: keyof typeof questions, input: unknown): Promise<Outcome<Answer>> {
    return toOutcome(async () => {
      const question: Question = questions[name];
      const objects = new ObjectReader(this.#store);
      const answer = await question(objects, input as never, this.#store);
      return { answer, missing: new Map([...objects.missing].slice(0, MAX_MISSING_IDS)) };
    });
  }
}
