import type { Contents } from "../../../core/ci/delivery.ts";
import type { Provider } from "../../../core/ci/facts.ts";
import { Problem } from "../../../core/problem.ts";
import { readSecret } from "../../platform/access/seal.ts";
import type { Env } from "../../platform/env.ts";
import { SettingStore } from "../../platform/record/settings.ts";
import { findRepo } from "../../platform/registry/repos.ts";
import { openRepo, type Repo } from "../../platform/repo.ts";
import { type Delivered, PROTOCOLS } from "./providers.ts";
import { DeliveryStore } from "./store/deliveries.ts";

const MAX_HEADER_LENGTH = 100;
const MAX_REFUSAL_LENGTH = 500;

interface DeliveryRequest extends Delivered {
  env: Env;
  origin: string;
  params: { owner: string; name: string };
}

export function secretName(provider: Provider): string {
  return `webhooks.${provider}`;
}

/** Answers only once the delivery is on disk: GitHub does not send one again by itself. */
export async function receive(
  provider: Provider,
  request: DeliveryRequest,
): Promise<{ id: number }> {
  const repo = await signedFor(provider, request);
  return { id: await storeDelivery(provider, repo, request, repo.slug) };
}

/** Reads and stores a delivery that is known to be authentic, about the repository `name`. */
export async function storeDelivery(
  provider: Provider,
  repo: Repo,
  request: Delivered & { origin: string },
  name: string,
): Promise<number> {
  const protocol = PROTOCOLS[provider];
  const { webhooks } = await repo.read(SettingStore).get();

  const header = (name: string): string =>
    (request.headers.get(name) ?? "").slice(0, MAX_HEADER_LENGTH);
  const envelope = {
    provider,
    event: header(protocol.eventHeader),
    guid: header(protocol.guidHeader),
  };
  const store = (contents: Contents): Promise<number> =>
    repo.write(DeliveryStore).receive(envelope, contents, request.origin);

  try {
    return await store(protocol.read(request, name, webhooks));
  } catch (error) {
    // It was signed, so a maintainer will want to see why it did not count.
    if (error instanceof Problem && error.document.status < 500)
      await store({ refused: describe(error) });
    throw error;
  }
}

/** A stranger learns nothing, not even whether the repository is registered. */
async function signedFor(provider: Provider, request: DeliveryRequest): Promise<Repo> {
  const { env, params, headers, body } = request;
  const { proofHeader, isAuthentic } = PROTOCOLS[provider];
  const proof = headers.get(proofHeader);
  if (!proof) {
    const detail = `The delivery has no ${proofHeader}. Give the webhook its secret.`;
    throw Problem.unauthenticated("signature-missing", detail);
  }
  const identity = await findRepo(env, `${params.owner}/${params.name}`);
  const repo = identity && openRepo(env, identity);
  const secret = repo && (await readSecret(env, repo, secretName(provider)));
  if (repo && secret && (await isAuthentic(proof, secret, body))) return repo;

  const detail = `${proofHeader} does not match a secret that is set for this repository.`;
  throw Problem.unauthenticated("signature-invalid", detail);
}

function describe({ document }: Problem): string {
  const errors = (document.errors ?? []).map(({ pointer, detail }) => `${pointer}: ${detail}.`);
  return [document.detail, ...errors].join(" ").slice(0, MAX_REFUSAL_LENGTH);
}
