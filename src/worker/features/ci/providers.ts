import { hexToBytes } from "@noble/hashes/utils.js";
import type { Provider, Reading } from "../../../core/ci/facts.ts";
import { readGithubDelivery } from "../../../core/ci/github.ts";
import { readGitlabDelivery } from "../../../core/ci/gitlab.ts";
import { sha256Hex } from "../../../core/digest.ts";
import { Problem } from "../../../core/problem.ts";
import type { Settings } from "../../../core/settings.ts";
import { toBytes, toText } from "../../../core/text.ts";
import { jsonBody } from "../../platform/json-body.ts";

export interface Delivered {
  headers: Headers;
  body: Uint8Array;
}

/** How one provider speaks over HTTP. */
interface Protocol {
  eventHeader: string;
  guidHeader: string;
  proofHeader: string;
  isAuthentic(proof: string, secret: string, body: Uint8Array): boolean | Promise<boolean>;
  read(request: Delivered, slug: string, settings: Settings["webhooks"]): Reading;
}

const FORM = /^application\/x-www-form-urlencoded/i;

export const PROTOCOLS: Record<Provider, Protocol> = {
  github: {
    eventHeader: "X-GitHub-Event",
    guidHeader: "X-GitHub-Delivery",
    proofHeader: "X-Hub-Signature-256",
    isAuthentic: isSigned,
    read(request, repository, { senders }) {
      const event = request.headers.get(this.eventHeader);
      if (!event) throw Problem.unreadable("event-missing", `Send the header ${this.eventHeader}.`);
      return readGithubDelivery(event, jsonBody(githubPayload(request)), { repository, senders });
    },
  },
  gitlab: {
    eventHeader: "X-Gitlab-Event",
    guidHeader: "X-Gitlab-Event-UUID",
    proofHeader: "X-Gitlab-Token",
    // Comparing hashes tells a timer nothing about the secret itself.
    isAuthentic: (token, secret) => sha256Hex(token) === sha256Hex(secret),
    read: ({ body }, slug, settings) =>
      readGitlabDelivery(jsonBody(body), settings.gitlab_project ?? slug),
  },
};

async function isSigned(signature: string, secret: string, body: Uint8Array): Promise<boolean> {
  const hex = /^sha256=([0-9a-f]{64})$/i.exec(signature)?.[1];
  if (!hex) return false;
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", toBytes(secret), hmac, false, ["verify"]);
  return crypto.subtle.verify(hmac, key, hexToBytes(hex), body);
}

function githubPayload({ headers, body }: Delivered): Uint8Array {
  if (!FORM.test(headers.get("content-type") ?? "")) return body;
  const payload = new URLSearchParams(toText(body)).get("payload");
  if (payload !== null) return toBytes(payload);
  const detail = "The form has no field `payload`. Send JSON as application/json.";
  throw Problem.unreadable("payload-missing", detail);
}
