import { existsSync } from "node:fs";
import * as z from "zod";
import type { Role } from "../core/actor.ts";
import { baseUrlSchema } from "../core/base-url.ts";
import { validate } from "../core/validation.ts";
import { counterpartOf, findCredential, hasLoggedIn } from "./credentials.ts";
import { usageError } from "./exit.ts";
import type { Git } from "./git/git.ts";
import { readablePath } from "./git/sparse.ts";
import { readJson } from "./input.ts";
import { DEFAULT_PORT, HOST } from "./serve/address.ts";

export const CONFIG_PATH = ".proofhouse/config.json";

const DEFAULT_URL = `http://${HOST}:${DEFAULT_PORT}`;

const fileSchema = z.object({ url: z.string().optional(), repo: z.string().optional() });

export interface Config {
  url: string;
  repo: string | undefined;
  token: string | undefined;
}

interface Destination extends Omit<Config, "token"> {
  /** Whether only the checkout names this service. Any branch can name any address. */
  isUnknown: boolean;
}

/** Each setting from the first place that has it: `given`, the environment, then the files. */
export async function readConfig(
  git: Git | undefined,
  given: Partial<Config> = {},
  preferredRole?: Role,
): Promise<Config> {
  const { url, repo, isUnknown } = await readDestination(git, given);
  if (isUnknown && process.env.PROOFHOUSE_TOKEN) {
    throw usageError(
      `${CONFIG_PATH} names ${url}, where you have not logged in, so PROOFHOUSE_TOKEN was not sent. ` +
        "If that is your service, set PROOFHOUSE_URL to it, or run `proofhouse login`.",
    );
  }
  const token = (given.token || tokenFor(url, repo, preferredRole))?.trim();
  return { url, repo, token };
}

export async function readDestination(
  git: Git | undefined,
  given: Partial<Config> = {},
): Promise<Destination> {
  const { PROOFHOUSE_URL, PROOFHOUSE_REPO } = process.env;
  const path = git && readablePath(git.root, CONFIG_PATH);
  const file = path && existsSync(path) ? validate(fileSchema, readJson(path), CONFIG_PATH) : {};

  const chosen = given.url || PROOFHOUSE_URL;
  const address = chosen || file.url || DEFAULT_URL;
  const url = baseUrlSchema.safeParse(address).data;
  if (!url) throw usageError(`The service's address, "${address}", is not an http(s) URL.`);
  // `init` writes the address into the checkout, and errors print it.
  if (new URL(url).username || new URL(url).password) {
    throw usageError("The service's address cannot hold a name or password. Use PROOFHOUSE_TOKEN.");
  }

  const repo = given.repo || PROOFHOUSE_REPO || file.repo || (git && (await repoOfRemote(git)));
  if (repo !== undefined && !/^[^/\s]+\/[^/\s]+$/.test(repo)) {
    throw usageError(`The repository, "${repo}", is not written as owner/name.`);
  }

  return { url, repo, isUnknown: !chosen && url !== DEFAULT_URL && !hasLoggedIn(url) };
}

function tokenFor(url: string, repo: string | undefined, role?: Role): string | undefined {
  const exported = process.env.PROOFHOUSE_TOKEN?.trim();
  if (exported) return counterpartOf(exported, url, repo)?.token ?? exported;
  return (findCredential(url, repo, role) ?? findCredential(url, repo))?.token;
}

/** The last two parts of origin's URL, or of the only remote's. */
async function repoOfRemote(git: Git): Promise<string | undefined> {
  const remotes = await git.list(["config", "--get-regexp", "^remote\\..*\\.url$"], {
    tolerate: [1],
  });
  const origin = remotes.find((line) => line.startsWith("remote.origin.url "));
  const remote = origin ?? (remotes.length === 1 ? remotes[0] : undefined);
  return remote?.match(/[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/)?.[1];
}
