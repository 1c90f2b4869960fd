import { DurableObject } from "cloudflare:workers";
import { createAppAuth } from "@octokit/auth-app";
import type { SyncReport } from "../../../api/github-app.ts";
import { Problem } from "../../../core/problem.ts";
import { type GithubAppObject, type Reply, toReply } from "../../platform/durable-objects.ts";
import type { Env } from "../../platform/env.ts";
import { AppApi, githubProblem, octokitRequest } from "../../platform/forge/github/app-api.ts";
import { logError } from "../../platform/log.ts";
import { findApp, type GithubApp } from "../../platform/registry/github-app.ts";
import { syncInstallations } from "./installations.ts";
import { type RedeliveryState, redeliverMissed } from "./redelivery.ts";

const SYNC_EVERY_MS = 10 * 60_000;

type Auth = ReturnType<typeof createAppAuth>;

/**
 * The deployment's one object for its GitHub App. It holds the installation tokens, and on an alarm
 * brings the registry into line with GitHub and asks for missed deliveries. Each pass reads how
 * things stand, so it does not matter which events were lost or in what order they came.
 */
export class GithubAppKeeper extends DurableObject<Env> implements GithubAppObject {
  #auth: { appId: number; auth: Auth } | undefined;

  token(installationId: number, repositoryId: number): Promise<Reply<string>> {
    return toReply(async () => {
      const app = await findApp(this.env);
      if (!app) throw Problem.upstream("forge-not-configured", "There is no GitHub App.");
      return this.#token(app, installationId, [repositoryId]);
    });
  }

  async syncSoon(): Promise<void> {
    await this.ctx.storage.setAlarm(Date.now());
  }

  async lastSync(): Promise<SyncReport | null> {
    return this.ctx.storage.kv.get<SyncReport>("report") ?? null;
  }

  override async alarm(): Promise<void> {
    const { storage } = this.ctx;
    const app = await findApp(this.env);
    if (!app) return storage.deleteAll();

    const report: SyncReport = { at: new Date().toISOString(), redelivered: 0, faults: [] };
    const attempt = (work: () => Promise<void>): Promise<void> =>
      work().catch((error) => {
        if (!(error instanceof Problem)) logError(this.env, { job: "github-sync" }, error);
        const isOurs = error instanceof Problem;
        report.faults.push(isOurs ? error.message : "The service failed. Its log has the cause.");
      });
    // Made for each use, since the App's own token lasts only ten minutes.
    const asApp = async (): Promise<AppApi> =>
      new AppApi(app.githubUrl, (await this.#authFor(app)({ type: "app" })).token);
    const asInstallation = async (id: number): Promise<AppApi> =>
      new AppApi(app.githubUrl, await this.#token(app, id));

    await attempt(() => syncInstallations({ env: this.env, app, asApp, asInstallation, attempt }));
    await attempt(async () => {
      const before = storage.kv.get<RedeliveryState>("redelivery");
      const { state, count } = await redeliverMissed(await asApp(), before);
      storage.kv.put("redelivery", state);
      report.redelivered = count;
    });
    storage.kv.put("report", report);
    // An event that came during this pass has set an earlier one.
    if ((await storage.getAlarm()) === null) await storage.setAlarm(Date.now() + SYNC_EVERY_MS);
  }

  async #token(app: GithubApp, installationId: number, repositoryIds?: number[]): Promise<string> {
    const asked = this.#authFor(app)({ type: "installation", installationId, repositoryIds });
    const { token } = await asked.catch((error) => {
      throw githubProblem("a request for an installation token", error);
    });
    return token;
  }

  /** Octokit keeps each token until shortly before it expires. */
  #authFor({ id: appId, privateKey, githubUrl }: GithubApp): Auth {
    if (this.#auth?.appId !== appId) {
      const auth = createAppAuth({ appId, privateKey, request: octokitRequest(githubUrl) });
      this.#auth = { appId, auth };
    }
    return this.#auth.auth;
  }
}
