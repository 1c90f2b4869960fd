import { hostname } from "node:os";
import { basename } from "node:path";
import type { Client } from "../../client/client.ts";
import { isMaintainer } from "../../core/actor.ts";
import { tolerate } from "../../core/problem.ts";
import { isSameName } from "../../core/text.ts";
import type { Config } from "../config.ts";
import { findCredential, saveCredential } from "../credentials.ts";
import { usageError } from "../exit.ts";
import type { Git } from "../git/git.ts";
import { clientFor, type Holder, holderOf } from "../service-client.ts";
import { findDefaultBranch, nextTip, reportTip } from "./default-branch.ts";

const MAX_HOST_NAME = 60;

export interface Connection {
  repo: string;
  /** Whether this run registered the repository, or in a dry run would. */
  registered: boolean;
  agent_token: "created" | "saved" | "unchanged";
  /** The commit that this run made the trusted tip. */
  trusted_tip?: string;
}

/** A name for a checkout with no remote. */
export function localName(git: Git): string {
  return `local/${basename(git.root).replace(/[^\w.-]+/g, "-")}`;
}

/** Registers the repository if need be, and sees that this user has an agent token for it. */
export async function connect(git: Git, given: Config, dryRun: boolean): Promise<Connection> {
  const holder = await holderOf(given);
  const repo = given.repo ?? holder.repo ?? localName(git);
  if (holder.repo && !isSameName(holder.repo, repo)) {
    const remedy = `Use another token, or give --repo ${holder.repo}.`;
    throw usageError(`The token belongs to ${holder.repo}, and this is ${repo}. ${remedy}`);
  }
  const config = { ...given, repo };
  const registered = holder.role === "root" && (await register(git, clientFor(config), dryRun));
  const agent_token = await keepAgentToken(config, holder, dryRun);
  const trusted_tip = isMaintainer(holder) ? await moveTip(git, config, dryRun) : undefined;
  return { repo, registered, agent_token, trusted_tip };
}

async function register(git: Git, client: Client, dryRun: boolean): Promise<boolean> {
  if (await client.getRepo().catch(tolerate(404))) return false;
  if (dryRun) return true;
  await client.registerRepo();
  const default_branch = await findDefaultBranch(git);
  if (default_branch) await client.updateSettings({ body: { default_branch } });
  return true;
}

/** Without a trusted tip, a change is measured from wherever an agent says that it began. */
async function moveTip(git: Git, config: Config, dryRun: boolean): Promise<string | undefined> {
  const repo = await clientFor(config).getRepo().catch(tolerate(404));
  const branch = repo?.default_branch ?? (await findDefaultBranch(git));
  const commit = branch && (await nextTip(git, branch, repo?.trusted_tip ?? null));
  if (commit && !dryRun) await reportTip(git, config, commit, branch);
  return commit;
}

/** An agent that held a maintainer's token could approve its own changes to the gates. */
async function keepAgentToken(
  config: Config & { repo: string },
  holder: Holder,
  dryRun: boolean,
): Promise<Connection["agent_token"]> {
  const { url, repo } = config;
  const save = (token: string): void => saveCredential({ url, repo, role: "agent", token });
  const saved = findCredential(url, repo, "agent")?.token;
  if (saved && (await holderOf({ url, repo, token: saved }).catch(tolerate(401)))) {
    // Saving it again makes it the one that hooks use, if another has been saved since.
    if (!dryRun && findCredential(url, repo)?.token !== saved) save(saved);
    return "unchanged";
  }
  if (holder.role === "agent") {
    if (!dryRun && config.token) save(config.token);
    return "saved";
  }
  if (!isMaintainer(holder)) {
    const remedy = "Ask a maintainer for one: `proofhouse token create --role agent`.";
    throw usageError(`A ${holder.role} token cannot make the agents' token. ${remedy}`);
  }
  if (!dryRun) {
    const name = `agent on ${hostname().slice(0, MAX_HOST_NAME)}`;
    save((await clientFor(config).createToken({ body: { role: "agent", name } })).token);
  }
  return "created";
}
