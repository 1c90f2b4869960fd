import manifest from "../../../../package.json" with { type: "json" };
import { openApiDocument } from "../../../api/openapi.ts";
import { PUBLISHED_SCHEMAS, publishedSchema } from "../../../api/published-schemas.ts";
import type { serviceOperations } from "../../../api/service.ts";
import { Problem } from "../../../core/problem.ts";
import type { Handlers } from "../../platform/handler.ts";
import { lackOfRoom } from "../../platform/storage/disk.ts";

let document: Record<string, unknown> | undefined;

export const serviceHandlers: Handlers<typeof serviceOperations> = {
  async health({ env }) {
    const problem = await lackOfRoom(env);
    if (problem) throw problem;
    return { ok: true };
  },

  openApi: () => {
    document ??= openApiDocument(manifest.version);
    return document;
  },

  getSchema({ params }) {
    const schema = publishedSchema(params.file);
    if (schema) return schema;
    const names = [...PUBLISHED_SCHEMAS.keys()].join(", ");
    throw Problem.notFound("schema-not-found", `The schemas are: ${names}.`);
  },

  whoAmI: ({ caller: { actor, repo } }) => ({ ...actor, repo: repo?.slug ?? null }),
};
