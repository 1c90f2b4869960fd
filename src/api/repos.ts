import * as z from "zod";
import { TOKEN_ROLES } from "../core/actor.ts";
import { logHeadSchema } from "../core/chain.ts";
import { objectIdSchema } from "../core/git/schemas.ts";
import { settingsSchema } from "../core/settings.ts";
import { defineOperation, MAINTAINERS, READERS, REPO, ROOT } from "./operation.ts";
import { pageOf, pageQuery } from "./paging.ts";

const registrationSchema = z.object({ repo: z.string(), created: z.boolean() });

export const tokenRequestSchema = z.strictObject({
  role: z.enum(TOKEN_ROLES),
  name: z
    .string()
    .trim()
    .min(1)
    .max(100)
    .regex(/^\P{Cc}*$/u, "Expected one line of text")
    .describe("Who or what holds it: the author of all that it writes"),
});

const tokenSchema = z.object({
  id: z.string(),
  role: z.enum(TOKEN_ROLES),
  name: z.string(),
  created_at: z.string(),
  created_by: z.string(),
  revoked_at: z.string().nullable(),
  revoked_by: z.string().nullable(),
});
export type Token = z.output<typeof tokenSchema>;

const settingsViewSchema = settingsSchema.extend({
  secrets: z.array(z.string()).describe("The names of the secrets that are set"),
});
export type SettingsView = z.output<typeof settingsViewSchema>;

export const repoOperations = {
  listRepos: defineOperation({
    method: "GET",
    path: "/v1/repos",
    summary: "List the registered repositories, by name",
    roles: ROOT,
    query: z.strictObject(pageQuery),
    output: pageOf(z.object({ repo: z.string() })),
  }),

  registerRepo: defineOperation({
    method: "PUT",
    path: REPO,
    summary: "Register a repository",
    roles: ROOT,
    output: registrationSchema,
    status: {
      oneOf: [200, 201],
      of: ({ created }: z.output<typeof registrationSchema>) => (created ? 201 : 200),
    },
  }),

  getRepo: defineOperation({
    method: "GET",
    path: REPO,
    summary: "Show a repository",
    roles: READERS,
    output: z.object({
      repo: z.string(),
      default_branch: z.string(),
      trusted_tip: objectIdSchema.nullable(),
      log: logHeadSchema.describe("The event log's head"),
    }),
  }),

  deleteRepo: defineOperation({
    method: "DELETE",
    path: REPO,
    summary: "Delete a repository's record, objects, runs and tokens, for good",
    roles: ROOT,
    output: z.object({ repo: z.string(), deleted: z.literal(true) }),
  }),

  createToken: defineOperation({
    method: "POST",
    path: `${REPO}/tokens`,
    summary: "Make a token, which is shown this once",
    roles: MAINTAINERS,
    body: tokenRequestSchema,
    output: tokenRequestSchema.extend({ id: z.string(), token: z.string() }),
    status: 201,
  }),

  listTokens: defineOperation({
    method: "GET",
    path: `${REPO}/tokens`,
    summary: "List tokens, newest first",
    roles: MAINTAINERS,
    query: z.strictObject(pageQuery),
    output: pageOf(tokenSchema),
  }),

  revokeToken: defineOperation({
    method: "DELETE",
    path: `${REPO}/tokens/{id}`,
    summary: "Revoke a token",
    roles: MAINTAINERS,
    output: tokenSchema,
  }),

  getSettings: defineOperation({
    method: "GET",
    path: `${REPO}/settings`,
    summary: "Show the settings",
    roles: MAINTAINERS,
    output: settingsViewSchema,
  }),

  updateSettings: defineOperation({
    method: "PATCH",
    path: `${REPO}/settings`,
    summary: "Change settings",
    roles: MAINTAINERS,
    body: z
      .record(z.string(), z.unknown())
      .describe("A JSON merge patch (RFC 7396). It may also set forge.token and model.api_key."),
    output: settingsViewSchema,
  }),
};
