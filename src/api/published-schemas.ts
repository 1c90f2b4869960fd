import type * as z from "zod";
import { artefactSchema } from "../core/artefacts/schema.ts";
import { completionSchema } from "../core/gates/completion.ts";
import { modelSchema } from "../core/gates/model-schema.ts";
import { rowSchema } from "../core/learnings/row.ts";
import { statementSchema } from "../core/receipts/statement.ts";
import { submissionSchema } from "../core/research/submission.ts";
import { graphSchema } from "../core/runs/format/graph.ts";
import { type JsonSchema, toJsonSchema } from "./json-schema.ts";

/** The file formats, for editors and other tools. A test keeps the copies in schemas/ current. */
export const PUBLISHED_SCHEMAS = new Map<string, [z.ZodType, "input" | "output"]>([
  ["artefact.schema.json", [artefactSchema, "input"]],
  ["completion.schema.json", [completionSchema, "output"]],
  ["gates.schema.json", [modelSchema, "input"]],
  ["graph.schema.json", [graphSchema, "input"]],
  ["learning.schema.json", [rowSchema, "input"]],
  ["receipt.schema.json", [statementSchema, "output"]],
  ["research.schema.json", [submissionSchema, "input"]],
]);

export function publishedSchema(file: string): JsonSchema | undefined {
  const published = PUBLISHED_SCHEMAS.get(file);
  return published && toJsonSchema(...published);
}
