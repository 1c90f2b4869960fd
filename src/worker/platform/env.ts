import type { GithubAppObject, ObjectStoreObject, RecordObject } from "./durable-objects.ts";

export interface Env {
  REGISTRY: D1Database;
  RECORDS: DurableObjectNamespace<RecordObject>;
  OBJECTS: DurableObjectNamespace<ObjectStoreObject>;
  GITHUB_APP: DurableObjectNamespace<GithubAppObject>;
  /** MCP clients' registrations and OAuth tokens. The library fixes its name. */
  OAUTH_KV: KVNamespace;
  RUNS: Workflow;
  RUN_DATA: R2Bucket;
  JOBS: Queue;
  /** Jobs that wait for an outside service. In one queue they would hold up the quick ones. */
  SLOW_JOBS: Queue;
  RATE_LIMIT?: RateLimit;
  AI?: Ai;
  /** The state folder, under `proofhouse serve`. */
  DISK?: Fetcher;

  PROOFHOUSE_ADMIN_TOKEN?: string;
  /** Encrypts stored secrets. It is apart from the root token so that the token can be changed. */
  PROOFHOUSE_SECRET_KEY?: string;
  /** `requests` logs every request; `debug` adds the messages of exceptions. */
  PROOFHOUSE_LOG?: string;
  /** The service's address, where a proxy hides it or there are several. */
  PROOFHOUSE_PUBLIC_URL?: string;
  /** Where the GitHub App is made, if on an Enterprise Server. */
  PROOFHOUSE_GITHUB_URL?: string;

  /** The model for hosted runs in repositories that configure none of their own. */
  PROOFHOUSE_MODEL_PROVIDER?: string;
  PROOFHOUSE_MODEL_URL?: string;
  PROOFHOUSE_MODEL?: string;
  PROOFHOUSE_MODEL_KEY?: string;
  /** JSON, in the shape of the setting `model.prices`. */
  PROOFHOUSE_MODEL_PRICES?: string;
}
