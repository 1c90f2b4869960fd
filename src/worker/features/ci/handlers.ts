import { type Webhook, type webhookOperations, webhookPath } from "../../../api/ci.ts";
import type { Provider } from "../../../core/ci/facts.ts";
import { seal } from "../../platform/access/seal.ts";
import { receive, secretName } from "./receive.ts";
import type { Handled, Handlers } from "../../platform/handler.ts";

type Operations = typeof webhookOperations;

export const webhookHandlers: Handlers<Operations> = {
  setGithubWebhook: (request) => setWebhook("github", request),
  setGitlabWebhook: (request) => setWebhook("gitlab", request),
  receiveGithubDelivery: (request) => receive("github", request),
  receiveGitlabDelivery: (request) => receive("gitlab", request),

  async listDeliveries({ repo, query }) {
    const { ids, commits, next_cursor } = await repo.record.deliveryLog.page(query);
    const gates = await repo.objects.commitGates(commits);
    return { items: await repo.record.deliveryLog.explain(ids, gates), next_cursor };
  },

  listDeadLetters: ({ repo, query }) => repo.record.outbox.deadLetters(query),

  replayDeadLetters: ({ repo }) => repo.write.credits.replay(),
};

async function setWebhook(
  provider: Provider,
  { env, origin, repo, actor, body }: Handled<Operations["setGithubWebhook"]>,
): Promise<Webhook> {
  await repo.write.secrets.set(actor, secretName(provider), await seal(env, body.secret));
  return { provider, url: origin + webhookPath(provider, repo.slug) };
}
