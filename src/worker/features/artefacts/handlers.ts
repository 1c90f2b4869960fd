import type { artefactOperations } from "../../../api/artefacts.ts";
import { pureChecks } from "../../../api/pure-checks.ts";
import { Catalog } from "../../../core/artefacts/catalog.ts";
import { promptFor } from "../../../core/artefacts/prompt/prompt.ts";
import { Problem } from "../../../core/problem.ts";
import type { Handlers } from "../../platform/handler.ts";

const catalog = new Catalog();

export const artefactHandlers: Handlers<typeof artefactOperations> = {
  listArtefactSchemas({ query: { cursor, limit } }) {
    const all = catalog.summaries();
    const start = cursor === undefined ? 0 : all.findIndex(({ name }) => name === cursor);
    if (start === -1) throw Problem.invalid("invalid-cursor", "That cursor is not from this list.");
    return {
      items: all.slice(start, start + limit),
      next_cursor: all[start + limit]?.name ?? null,
    };
  },

  getArtefactSchema: ({ params }) => catalog.named(params.name),

  getArtefactPrompt: ({ params }) => promptFor(catalog.named(params.name)),

  checkArtefact: ({ body }) => pureChecks.checkArtefact(body),
};
