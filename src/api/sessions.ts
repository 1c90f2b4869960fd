import * as z from "zod";
import { objectIdSchema, snapshotSchema } from "../core/git/schemas.ts";
import { INVITED_ROLES, MAX_LINK_SECONDS } from "../core/joining.ts";
import type { ProblemDocument } from "../core/problem.ts";
import {
  AGENTS,
  defineOperation,
  isRaw,
  isRepoOperation,
  MAINTAINERS,
  type Operation,
  READERS,
  REPO,
} from "./operation.ts";
import { tokenRequestSchema } from "./repos.ts";

const invitationSchema = tokenRequestSchema.extend({ role: z.enum(INVITED_ROLES) });
const grantedRole = z.enum(["agent", "reader"]);

const confirmationRequestSchema = z.strictObject({
  operation: z.string().max(100).describe("An operationId"),
  input: z.strictObject({
    params: z.record(z.string(), z.string()).optional(),
    query: z.record(z.string(), z.unknown()).optional(),
    body: z.unknown().optional(),
  }),
});
export type ConfirmationRequest = z.output<typeof confirmationRequestSchema>;

const confirmationSchema = z.object({
  id: z.string(),
  path: z.string().describe("The page on which a maintainer decides, under this service's URL"),
  state: z.enum(["waiting", "running", "done", "declined"]),
  expires_at: z.string(),
  answer: z.unknown().optional().describe("Once it is done, the operation's answer"),
  problem: z.unknown().optional().describe("Or else its problem"),
});
export type Confirmation = z.output<typeof confirmationSchema> & { problem?: ProblemDocument };

/** Whether it is an operation of maintainers alone, with an input and an answer that can be shown. */
export function isConfirmable(operation: Operation): boolean {
  const { roles, body, output, path } = operation;
  const isMaintainers = isRepoOperation(operation) && String(roles) === "maintainer";
  return isMaintainers && !isRaw(body) && !isRaw(output) && path !== `${REPO}/restore`;
}

const approvedSchema = z.object({
  commit: objectIdSchema.optional(),
  snapshot: snapshotSchema.optional(),
});

/** For a request to approve or waive: the query that judges the files which it is about. */
export function approvalSubject({
  operation,
  input,
}: ConfirmationRequest): { commit?: string; tree?: string; head?: string; peek: true } | undefined {
  if (operation !== "approve") return undefined;
  const { commit, snapshot } = approvedSchema.parse(input.body);
  return { commit, tree: snapshot?.tree, head: snapshot?.head ?? undefined, peek: true };
}

export function confirmationPath(slug: string, id: string): string {
  return `/r/${slug}/confirm/${id}`;
}

export const sessionOperations = {
  createSignInLink: defineOperation({
    method: "POST",
    path: "/v1/sign-in-links",
    summary: "Make a link that signs one browser in to the dashboard, as this token",
    roles: READERS,
    body: z.strictObject({
      expires_in: z.int().min(1).max(MAX_LINK_SECONDS).default(120).describe("Seconds"),
    }),
    output: z.object({
      path: z.string().describe("Under this service's URL. Add `?next=` and a page to land on."),
      expires_at: z.string(),
    }),
    status: 201,
  }),

  createInvitation: defineOperation({
    method: "POST",
    path: `${REPO}/invitations`,
    summary: "Make a link with which one person joins, once",
    roles: MAINTAINERS,
    body: invitationSchema,
    output: invitationSchema.extend({
      id: z.string().describe("Of the token that it becomes. Revoking that withdraws it."),
      url: z.string(),
      expires_at: z.string(),
    }),
    status: 201,
  }),

  grantToken: defineOperation({
    method: "POST",
    path: `${REPO}/grants`,
    summary: "Give your own agent a token, which never outranks or outlasts your access",
    roles: READERS,
    body: tokenRequestSchema.extend({
      role: grantedRole,
      name: tokenRequestSchema.shape.name.describe(
        "Where it is used. Your own name goes before it.",
      ),
      hash: z
        .string()
        .regex(/^[0-9a-f]{64}$/)
        .describe("The SHA-256 of a random token, which the service never sees until it is used"),
    }),
    output: z.object({ id: z.string(), role: grantedRole }),
    status: 201,
  }),

  requestConfirmation: defineOperation({
    method: "POST",
    path: `${REPO}/confirmations`,
    summary: "Ask for a maintainer's operation, which one of them then confirms in a browser",
    roles: AGENTS,
    body: confirmationRequestSchema,
    output: confirmationSchema,
    status: 201,
  }),

  getConfirmation: defineOperation({
    method: "GET",
    path: `${REPO}/confirmations/{id}`,
    summary: "See what became of such a request of yours",
    roles: AGENTS,
    output: confirmationSchema,
  }),
};
