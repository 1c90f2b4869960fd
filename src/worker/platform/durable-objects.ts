// What the Worker and its Durable Objects say to each other.

import type { SyncReport } from "../../api/github-app.ts";
import type { ObjectType } from "../../core/git/object.ts";
import { Problem, type ProblemDocument } from "../../core/problem.ts";

export interface RepoIdentity {
  /** Names the repository's Durable Objects and its keys in R2. */
  id: string;
  /** `owner/name`, in the letter case that it was registered with. */
  slug: string;
}

export interface RecordObject extends Rpc.DurableObjectBranded {
  perform(call: RecordCall): Promise<Reply<unknown>>;
  erase(): Promise<void>;
}

export interface RecordCall {
  repo: RepoIdentity;
  store: string;
  method: string;
  args: unknown[];
  idempotency?: Idempotency;
}

export interface Idempotency {
  /** The caller's key, behind the caller's id: two tokens never share a result. */
  key: string;
  /** A hash of the request that the key came with. */
  fingerprint: string;
  /** How long its result is kept, if not for a day. */
  keptMs?: number;
}

export interface ObjectStoreObject extends Rpc.DurableObjectBranded {
  query(subject: string, name: string, input: unknown): Promise<Reply<QueryAnswer>>;
  upload(zipped: Uint8Array): Promise<Reply<Uploaded>>;
  erase(): Promise<void>;
}

export interface GithubAppObject extends Rpc.DurableObjectBranded {
  token(installationId: number, repositoryId: number): Promise<Reply<string>>;
  syncSoon(): Promise<void>;
  lastSync(): Promise<SyncReport | null>;
}

export interface QueryAnswer {
  /** A refusal may be only for want of what is missing, so the two come back together. */
  answer: Reply<unknown>;
  missing: Map<string, ObjectType>;
}

export interface Uploaded {
  received: number;
  stored: number;
}

/** A result on its way out of a Durable Object: an exception would lose its class and members. */
export type Reply<T> = { value: T } | { problem: ProblemDocument };

export async function toReply<T>(work: () => T | Promise<T>): Promise<Reply<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof Problem) return { problem: error.document };
    throw error;
  }
}

export function fromReply<T>(reply: Reply<T>): T {
  if ("problem" in reply) throw new Problem(reply.problem);
  return reply.value;
}
