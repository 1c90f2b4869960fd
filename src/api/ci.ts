import * as z from "zod";
import { loggedDeliverySchema } from "../core/ci/delivery.ts";
import { PROVIDERS, type Provider } from "../core/ci/facts.ts";
import { MAX_DELIVERY_BYTES } from "../core/ci/limits.ts";
import { objectIdSchema } from "../core/git/schemas.ts";
import { deadLetterSchema } from "../core/jobs.ts";
import { defineOperation, MAINTAINERS, READERS, REPO } from "./operation.ts";
import { pageOf, pageQuery } from "./paging.ts";

const webhookSchema = z.object({
  provider: z.enum(PROVIDERS),
  url: z.string().describe("Where the provider should send its deliveries"),
});
export type Webhook = z.output<typeof webhookSchema>;

const setting = {
  method: "PUT",
  roles: MAINTAINERS,
  body: z.strictObject({ secret: z.string().min(1).max(1024) }),
  output: webhookSchema,
} as const;

/** No token comes with a delivery: its signature is checked over the bytes as they were sent. */
const receiving = {
  method: "POST",
  roles: "public",
  body: { mediaType: "application/json", maxBytes: MAX_DELIVERY_BYTES },
  output: z.object({ id: z.int().describe("Its id in the delivery log") }),
  status: 202,
} as const;

export function webhookPath(provider: Provider, slug: string): string {
  return `/v1/webhooks/${provider}/${slug}`;
}

export const ciOperations = {
  setGithubWebhook: defineOperation({
    ...setting,
    path: `${REPO}/webhooks/github`,
    summary: "Set the secret that GitHub signs deliveries with",
  }),

  setGitlabWebhook: defineOperation({
    ...setting,
    path: `${REPO}/webhooks/gitlab`,
    summary: "Set the secret that GitLab sends with deliveries",
  }),

  receiveGithubDelivery: defineOperation({
    ...receiving,
    path: "/v1/webhooks/github/{owner}/{name}",
    summary: "Take a delivery from GitHub, as JSON or as a form, signed in X-Hub-Signature-256",
  }),

  receiveGitlabDelivery: defineOperation({
    ...receiving,
    path: "/v1/webhooks/gitlab/{owner}/{name}",
    summary: "Take a delivery from GitLab, with the secret in X-Gitlab-Token",
  }),

  listDeliveries: defineOperation({
    method: "GET",
    path: `${REPO}/webhooks/deliveries`,
    summary: "List deliveries and what became of each, newest first",
    roles: READERS,
    query: z.strictObject({ ...pageQuery, commit: objectIdSchema.optional() }),
    output: pageOf(loggedDeliverySchema),
  }),

  listDeadLetters: defineOperation({
    method: "GET",
    path: `${REPO}/webhooks/dead-letters`,
    summary: "List the background work that was given up on, newest first",
    roles: MAINTAINERS,
    query: z.strictObject(pageQuery),
    output: pageOf(deadLetterSchema),
  }),

  replayDeadLetters: defineOperation({
    method: "POST",
    path: `${REPO}/webhooks/replays`,
    summary: "Try every dead letter again, and every commit that still awaits its objects",
    roles: MAINTAINERS,
    output: z.object({ dead_letters: z.int(), commits: z.int() }),
    status: 202,
  }),
};
