import { type AnyInput, callsThrough } from "../api/calls.ts";
import { type Client, type ClientOptions, createClient } from "../client/client.ts";
import type { Role } from "../core/actor.ts";
import { sha256Hex } from "../core/digest.ts";
import type { Snapshot } from "../core/git/schemas.ts";
import { Problem } from "../core/problem.ts";
import { isForkJob } from "./ci-job.ts";
import { type Config, readConfig } from "./config.ts";
import { usageError } from "./exit.ts";
import { sendUnsentRuns } from "./gates/unsent.ts";
import { Git, notACheckout } from "./git/git.ts";
import { type OnFiles, takeSnapshot } from "./git/snapshot.ts";
import { type Roots, Supplier } from "./git/supplier.ts";
import { jobTokens } from "./job-token.ts";
import { nodeTransport } from "./node-transport.ts";

export interface SessionOptions extends Partial<Config> {
  /** Where to look for the checkout, if not in the current folder. */
  folder?: string;
  /** How long the service may stay silent before a call gives up. */
  silenceMs?: number;
  /** Which of the saved tokens to prefer. */
  role?: Role;
}

type Connection = Required<Pick<ClientOptions, "url" | "repo" | "token">>;

/** A command's connection to the service, and the checkout that it speaks for, if it is in one. */
export class Session {
  readonly url: string;
  readonly repo: string;
  readonly client: Client;
  readonly checkout: Git | undefined;
  /** Stands for the repository and the credential, and gives neither away. */
  readonly speaker: string;
  readonly #supplier: Supplier | undefined;

  private constructor(config: Connection, git: Git | undefined, silenceMs?: number) {
    this.url = config.url;
    this.repo = config.repo;
    this.checkout = git;
    const credential = typeof config.token === "string" ? config.token : "a job's own";
    this.speaker = sha256Hex(`${config.repo.toLowerCase()} ${credential}`).slice(0, 16);
    this.#supplier = git && new Supplier(git, `${config.url} ${config.repo.toLowerCase()}`);
    const client = createClient({
      ...config,
      transport: nodeTransport(silenceMs),
      supply: (ids) => this.#supplier?.missing(ids) ?? [],
    });
    this.client = confirming(client, config.url);
  }

  static async open({ folder, silenceMs, role, ...given }: SessionOptions = {}): Promise<Session> {
    const git = await Git.find(folder);
    const { url, repo, ...config } = await readConfig(git, given, role);
    const token = config.token || jobTokens(process.env, url);
    if (!repo) {
      throw usageError(
        "No repository. Set PROOFHOUSE_REPO to owner/name, or run `proofhouse init`.",
      );
    }
    if (!token) throw usageError(`No token for ${url}. ${howToGetToken(process.env)}`);
    const session = new Session({ url, repo, token }, git, silenceMs);
    if (git) await sendUnsentRuns(session);
    return session;
  }

  /** The checkout, for a command that cannot do without one. */
  get git(): Git {
    if (this.checkout) return this.checkout;
    throw notACheckout();
  }

  /** Takes a snapshot of the working copy, and uploads its trees and HEAD's history. */
  async snapshot(onFiles?: OnFiles): Promise<Snapshot> {
    const snapshot = await takeSnapshot(this.git, onFiles);
    await this.sendSnapshot(snapshot);
    return snapshot;
  }

  sendSnapshot({ tree, head }: Snapshot): Promise<void> {
    return this.send({ trees: [tree], commits: head ? [head] : [] });
  }

  /** Resolves a revision, and uploads that commit with its trees and history. */
  async commit(revision: string): Promise<string> {
    const id = await this.git.commit(revision);
    await this.send({ commits: [id] });
    return id;
  }

  /** Uploads ahead of a question, to save it round trips. */
  async send(roots: Roots): Promise<void> {
    if (!this.#supplier) return;
    if ((await this.client.offer(this.#supplier.upFront(roots))) > 0) this.#supplier.remember();
  }
}

function howToGetToken(env: NodeJS.ProcessEnv): string {
  if (!env.GITHUB_ACTIONS) return "Set PROOFHOUSE_TOKEN, or run `proofhouse login`.";
  return isForkJob(env)
    ? "GitHub gives a fork's job none. After reading the change, a maintainer can push its head to a branch of this repository, whose pull request has the gates run."
    : "Set PROOFHOUSE_TOKEN, or give the job the permission `id-token: write`.";
}

/** The same client, which asks a maintainer to confirm what its own role may not do. */
function confirming(client: Client, url: string): Client {
  const calls = callsThrough((operation, input) =>
    (client[operation] as (input: AnyInput) => Promise<unknown>)(input).catch(async (error) => {
      if (!(error instanceof Problem) || error.document.code !== "forbidden") throw error;
      // Loaded late: its schemas would slow every start.
      const { confirm } = await import("./confirm.ts");
      const { params, query, body } = input;
      return confirm(client, url, { operation, input: { params, query, body } }, error);
    }),
  );
  return { ...client, ...calls };
}
