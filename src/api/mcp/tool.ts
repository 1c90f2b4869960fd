import type { Tool as Listing } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Calls } from "../calls.ts";
import { toJsonSchema } from "../json-schema.ts";
import type { Operation } from "../operation.ts";

interface Definition<Input> {
  description: string;
  /** The operation whose roles it has. Any other that it calls still checks its own. */
  operation: Operation;
  /** Hosts may run such a tool without asking. */
  readOnly: boolean;
  /** Gets the input as it was sent, once that is known to be valid. */
  run(calls: Calls, input: Input): Promise<object>;
}

export interface Tool extends Definition<object> {
  input: z.ZodObject;
}

/** `fields` are taken from the operations' own schemas. An object of them is never a union. */
export function defineTool<Fields extends z.ZodRawShape>(
  fields: Fields,
  definition: Definition<z.input<z.ZodObject<Fields, z.core.$strict>>>,
): Tool {
  return { ...(definition as Definition<object>), input: z.strictObject(fields) };
}

export function listingOf(name: string, { description, input, readOnly }: Tool): Listing {
  const { $schema: _, ...schema } = toJsonSchema(input, "input");
  return {
    name,
    description,
    inputSchema: { ...schema, type: "object" } as Listing["inputSchema"],
    annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
  };
}
