import * as z from "zod";
import { TOKEN_ROLES } from "../core/actor.ts";
import { defineOperation, READERS } from "./operation.ts";

const actorSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(["root", ...TOKEN_ROLES]),
});

export const serviceOperations = {
  health: defineOperation({
    method: "GET",
    path: "/healthz",
    summary: "Say that the service is up, and has room to write",
    roles: "public",
    output: z.object({ ok: z.literal(true) }),
  }),

  openApi: defineOperation({
    method: "GET",
    path: "/openapi.json",
    summary: "Describe this API",
    roles: "public",
    output: z.record(z.string(), z.unknown()),
  }),

  getSchema: defineOperation({
    method: "GET",
    path: "/schemas/{file}",
    summary: "Get a file format's JSON Schema, such as gates.schema.json",
    roles: "public",
    output: z.record(z.string(), z.unknown()),
  }),

  whoAmI: defineOperation({
    method: "GET",
    path: "/v1/whoami",
    summary: "Say whose token this is",
    roles: READERS,
    output: actorSchema.extend({ repo: z.string().nullable().describe("Null for root") }),
  }),
};
