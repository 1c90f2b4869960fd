import { randomHex } from "../../core/digest.ts";
import type { ObjectType } from "../../core/git/object.ts";
import { Problem } from "../../core/problem.ts";
import { plural } from "../../core/text.ts";
import { callObject } from "./call-object.ts";
import {
  fromReply,
  type Idempotency,
  type QueryAnswer,
  type Reply,
  type RepoIdentity,
  type Uploaded,
} from "./durable-objects.ts";
import type { Env } from "./env.ts";
import type { GitQueries, GitQuery } from "./object-store/git-query.ts";
import type { StoreCalls, StoreClass } from "./record/store.ts";

/** One repository's two Durable Objects, as the rest of the Worker calls them. */
export interface Repo extends RepoIdentity {
  read<Class extends CallableStore>(store: Class): RemoteStore<Class, "reads">;
  /**
   * A request makes at most one write. A repeat of its Idempotency-Key gets that call's first
   * result, which must therefore be plain JSON.
   */
  write<Class extends CallableStore>(store: Class): RemoteStore<Class, "writes">;
  update<Class extends CallableStore>(store: Class): RemoteStore<Class, "updates">;
  /** A query that lacked any object throws `objects-missing`. */
  git<Group extends GitQueries>(group: Group): RemoteQueries<Group["queries"]>;
  upload(zipped: Uint8Array): Promise<Uploaded>;
}

type CallableStore = StoreClass & { calls: StoreCalls };

type RemoteStore<Class extends CallableStore, Kind extends "reads" | "writes" | "updates"> = {
  [Method in Listed<Class["calls"], Kind> & keyof InstanceType<Class>]: Remote<
    InstanceType<Class>[Method]
  >;
};

type Listed<Calls, Kind extends string> =
  Calls extends Record<Kind, readonly (infer Name)[]> ? Name : never;

type Remote<Method> = Method extends (...args: infer Args) => infer Result
  ? (...args: Args) => Promise<Awaited<Result>>
  : never;

type RemoteQueries<Queries extends Record<string, GitQuery>> = {
  [Name in keyof Queries]: (
    input: Parameters<Queries[Name]>[1],
  ) => Promise<Awaited<ReturnType<Queries[Name]>>>;
};

export interface RepoOptions {
  idempotency?: Idempotency;
  /** Nobody can supply what is missing, so queries give the answers they reach without it. */
  lacksObjects?: boolean;
}

export function openRepo(env: Env, { id, slug }: RepoIdentity, options: RepoOptions = {}): Repo {
  const ask = async <T>(call: () => Promise<unknown>): Promise<T> =>
    fromReply((await callObject({ repo: slug }, call)) as Reply<T>);

  function remoteStore<Shape>({ calls }: CallableStore, keyed?: () => Idempotency): Shape {
    return byName((method) => (...args: unknown[]) => {
      const call = { repo: { id, slug }, store: calls.name, method, args, idempotency: keyed?.() };
      return ask(() => env.RECORDS.getByName(id).perform(call));
    });
  }

  function remoteQueries<Shape>({ subject }: GitQueries): Shape {
    return byName((name) => async (input: unknown) => {
      const { answer, missing } = await ask<QueryAnswer>(() =>
        env.OBJECTS.getByName(id).query(subject, name, input),
      );
      if (missing.size > 0 && !options.lacksObjects) throw new ObjectsMissing(missing);
      return fromReply(answer);
    });
  }

  return {
    id,
    slug,
    read: (store) => remoteStore(store),
    write: (store) => remoteStore(store, () => options.idempotency ?? keyForOneCall()),
    update: (store) => remoteStore(store),
    git: remoteQueries,
    upload: (zipped) => ask(() => env.OBJECTS.getByName(id).upload(zipped)),
  };
}

/** A write whose request brought no key needs one all the same, to be retried. */
function keyForOneCall(): Idempotency {
  return { key: randomHex(16), fingerprint: "", keptMs: 10 * 60_000 };
}

/** Callers are told only the ids. Fetching an object from the forge takes its type as well. */
export class ObjectsMissing extends Problem {
  readonly types: ReadonlyMap<string, ObjectType>;

  constructor(types: ReadonlyMap<string, ObjectType>) {
    const detail = `This needs ${plural(types.size, "git object")} that the service lacks. Upload them (\`proofhouse push\`) and ask again.`;
    super({ status: 409, code: "objects-missing", detail, missing: [...types.keys()] });
    this.types = types;
  }
}

/** An object whose members are made from their names when they are read. */
function byName<Shape>(member: (name: string) => unknown): Shape {
  return new Proxy({}, { get: (_, name) => member(String(name)) }) as Shape;
}
