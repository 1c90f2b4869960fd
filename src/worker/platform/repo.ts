import type { ObjectType } from "../../core/git/object.ts";
import { Problem } from "../../core/problem.ts";
import { plural } from "../../core/text.ts";
import type { Env } from "./env.ts";
import type { Answer } from "../object-store.ts";
import type { questions } from "../objects/questions.ts";
import type { Uploaded } from "./object-store/upload.ts";
import type { RepoIdentity } from "./registry/repos.ts";
import type { Idempotency } from "./record/idempotency.ts";
import type { RecordStores } from "./record/open.ts";
import { fromOutcome, type Outcome } from "./durable-objects.ts";

type Remote<Store> = {
  [Method in keyof Store]: Store[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

export type RemoteRecord = { [Name in keyof RecordStores]: Remote<RecordStores[Name]> };

export type RemoteObjects = {
  [Name in keyof typeof questions]: (
    input: Parameters<(typeof questions)[Name]>[1],
  ) => Promise<Awaited<ReturnType<(typeof questions)[Name]>>>;
};

/** One repository's two Durable Objects, as the rest of the Worker calls them. */
export interface Repo extends RepoIdentity {
  record: RemoteRecord;
  /**
   * The same stores, for the one call that commits a request. A repeat of the request's
   * Idempotency-Key gets that call's first result, which must therefore be plain JSON.
   */
  write: RemoteRecord;
  /** Throws `objects-missing` if the question lacked any. */
  objects: RemoteObjects;
  upload(zipped: Uint8Array): Promise<Uploaded>;
}

export interface RepoOptions {
  idempotency?: Idempotency;
  /** Nobody can supply what is missing, so questions give the answers they reach without it. */
  lacksObjects?: boolean;
}

export function openRepo(env: Env, { id, slug }: RepoIdentity, options: RepoOptions = {}): Repo {
  // A stub that has thrown stays broken, so each call gets its own.
  const recordWith = (idempotency?: Idempotency): RemoteRecord =>
    byName((store: keyof RecordStores) =>
      byName((method: string) => async (...args: unknown[]) => {
        const call = { repo: { id, slug }, store, method, args, idempotency };
        return fromOutcome((await env.RECORDS.getByName(id).call(call)) as Outcome<unknown>);
      }),
    );

  const objects: RemoteObjects = byName((name: keyof RemoteObjects) => async (input: unknown) => {
    const outcome = await env.OBJECTS.getByName(id).ask(name, input);
    const { answer, missing } = fromOutcome(outcome as Outcome<Answer>);
    if (missing.size > 0 && !options.lacksObjects) throw new ObjectsMissing(missing);
    return answer;
  });

  return {
    id,
    slug,
    record: recordWith(),
    write: recordWith(options.idempotency),
    objects,
    upload: async (zipped) => fromOutcome(await env.OBJECTS.getByName(id).upload(zipped)),
  };
}

/** A caller gets the ids alone. The forge has a URL for each type, so the Worker keeps those too. */
export class ObjectsMissing extends Problem {
  readonly types: ReadonlyMap<string, ObjectType>;

  constructor(types: ReadonlyMap<string, ObjectType>) {
    const detail = `This needs ${plural(types.size, "git object")} that the service lacks. Upload them (\`proofhouse push\`) and ask again.`;
    super({ status: 409, code: "objects-missing", detail, missing: [...types.keys()] });
    this.types = types;
  }
}

/** An object whose members are made from their names when they are read. */
function byName<Name extends string, Shape>(member: (name: Name) => unknown): Shape {
  return new Proxy({}, { get: (_, name) => member(name as Name) }) as Shape;
}
