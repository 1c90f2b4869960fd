import * as z from "zod";
import { MAX_DELIVERY_BYTES } from "../core/ci/limits.ts";
import { defineOperation, ROOT } from "./operation.ts";

/** The addresses that GitHub is given when the App is made. */
export const APP_PATHS = {
  webhook: "/v1/webhooks/github-app",
  created: "/github/created",
  signedIn: "/sign-in/github/callback",
} as const;

export const loginSchema = z.string().regex(/^[\w-]{1,39}$/, "Expected a GitHub login");

const syncReportSchema = z.object({
  at: z.string(),
  redelivered: z.int().describe("How many missed deliveries it asked for"),
  faults: z.array(z.string()),
});
export type SyncReport = z.output<typeof syncReportSchema>;

const viewSchema = z.object({
  app: z.object({ id: z.int(), slug: z.string(), url: z.string() }).nullable(),
  github_url: z.string(),
  manifest: z.record(z.string(), z.unknown()).describe("What a browser posts to make the App"),
  accounts: z.array(z.string()).describe("Those that may install it"),
  repositories: z.int().describe("How many it is installed on"),
  last_sync: syncReportSchema.nullable(),
});
export type GithubAppView = z.output<typeof viewSchema>;

const APP = "/v1/github-app";
const administering = { roles: ROOT, output: viewSchema } as const;

export const githubAppOperations = {
  getGithubApp: defineOperation({
    ...administering,
    method: "GET",
    path: APP,
    summary: "Show the deployment's GitHub App",
  }),

  createGithubApp: defineOperation({
    ...administering,
    method: "POST",
    path: APP,
    summary: "Finish making the App, with the code that GitHub gave for its manifest",
    body: z.strictObject({ code: z.string().regex(/^[\w-]{1,200}$/) }),
    status: 201,
  }),

  deleteGithubApp: defineOperation({
    ...administering,
    method: "DELETE",
    path: APP,
    summary: "Forget the App, and end the sessions and tokens of those who signed in through it",
  }),

  allowGithubAccount: defineOperation({
    ...administering,
    method: "PUT",
    path: `${APP}/accounts/{login}`,
    summary: "Let an organization or a user install the App",
  }),

  disallowGithubAccount: defineOperation({
    ...administering,
    method: "DELETE",
    path: `${APP}/accounts/{login}`,
    summary: "Withdraw that, and uninstall the App there",
  }),

  syncGithubApp: defineOperation({
    ...administering,
    method: "POST",
    path: `${APP}/syncs`,
    summary: "Read the installations and ask for missed deliveries now",
    status: 202,
  }),

  receiveGithubAppDelivery: defineOperation({
    method: "POST",
    path: APP_PATHS.webhook,
    summary: "Take a delivery to the App, signed in X-Hub-Signature-256",
    roles: "public",
    body: { mediaType: "application/json", maxBytes: MAX_DELIVERY_BYTES },
    output: z.object({ id: z.int().nullable().describe("Its id in a repository's delivery log") }),
    status: 202,
  }),
};
