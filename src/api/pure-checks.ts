// The operations that need no repository, from a validated body to the answer. The Worker serves
// these and the package exports them, so the two cannot differ.

import type * as z from "zod";
import { Catalog } from "../core/artefacts/catalog.ts";
import { checkArtefact } from "../core/artefacts/check.ts";
import { parseSchema } from "../core/artefacts/parse-schema.ts";
import type { ArtefactSchema } from "../core/artefacts/schema.ts";
import { Problem } from "../core/problem.ts";
import { judgeResearch } from "../core/research/judge.ts";
import { suppliedRepository } from "../core/research/repository.ts";
import { sourcesOf } from "../core/research/task-sources.ts";
import { builtInGraph } from "../core/runs/built-in.ts";
import { checkGraph } from "../core/runs/check/check.ts";
import type { OutputOf } from "./calls.ts";
import type { Operations } from "./operations.ts";

export type PureCheck = "checkArtefact" | "checkResearch" | "checkGraph";

type Body<Name extends PureCheck> = z.output<Operations[Name]["body"]>;

export const pureChecks: { [Name in PureCheck]: (body: Body<Name>) => OutputOf<Name> } = {
  checkArtefact: (body) => checkArtefact(body.content, chooseSchema(body)),

  checkResearch(body) {
    const repository = suppliedRepository(Object.entries(body.files ?? {}));
    return judgeResearch(body.research, sourcesOf(body, "caller"), repository);
  },

  checkGraph: ({ graph }) => checkGraph(typeof graph === "string" ? builtInGraph(graph) : graph),
};

const catalog = new Catalog();

function chooseSchema(body: { schema?: string | object; filename?: string }): ArtefactSchema {
  const { schema, filename = "" } = body;
  if (typeof schema === "object") return parseSchema(schema, "/schema");

  const chosen =
    schema === undefined
      ? catalog.suggestedFor(filename.replaceAll("\\", "/"))
      : catalog.find(schema);
  if (chosen) return chosen;
  const cause =
    schema === undefined
      ? "Give a schema, or a filename that one claims."
      : `There is no schema named ${JSON.stringify(schema.slice(0, 100))}.`;
  const detail = `${cause} ${catalog.choices()}`;
  throw Problem.invalid("unknown-schema", detail, { errors: [{ pointer: "/schema", detail }] });
}
