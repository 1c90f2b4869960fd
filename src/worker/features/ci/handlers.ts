import { type ciOperations, type Webhook, webhookPath } from "../../../api/ci.ts";
import type { Provider } from "../../../core/ci/facts.ts";
import { seal } from "../../platform/access/seal.ts";
import type { Handled, Handlers } from "../../platform/handler.ts";
import { Outbox } from "../../platform/record/outbox.ts";
import { SecretStore } from "../../platform/record/secrets.ts";
import { ciQueries } from "./git-queries.ts";
import { compareTargets } from "./jobs.ts";
import { receive, secretName } from "./receive.ts";
import { CreditStore } from "./store/credits.ts";
import { DeliveryLog } from "./store/delivery-log.ts";

type Operations = typeof ciOperations;

export const ciHandlers: Handlers<Operations> = {
  setGithubWebhook: (request) => setWebhook("github", request),
  setGitlabWebhook: (request) => setWebhook("gitlab", request),
  receiveGithubDelivery: (request) => receive("github", request),
  receiveGitlabDelivery: (request) => receive("gitlab", request),

  async listDeliveries({ repo, query }) {
    const { ids, commits, next_cursor } = await repo.read(DeliveryLog).page(query);
    const gates = await repo.git(ciQueries).commitGates(commits);
    const comparisons = await compareTargets(repo, commits);
    return { items: await repo.read(DeliveryLog).explain(ids, gates, comparisons), next_cursor };
  },

  listDeadLetters: ({ repo, query }) => repo.read(Outbox).deadLetters(query),

  replayDeadLetters: ({ repo }) => repo.write(CreditStore).replay(),
};

async function setWebhook(
  provider: Provider,
  { env, origin, repo, actor, body }: Handled<Operations["setGithubWebhook"]>,
): Promise<Webhook> {
  await repo.write(SecretStore).set(actor, secretName(provider), await seal(env, body.secret));
  return { provider, url: origin + webhookPath(provider, repo.slug) };
}
