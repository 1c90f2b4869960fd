import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { type Role, TOKEN_ROLES } from "../core/actor.ts";
import { isSameName } from "../core/text.ts";
import { validate } from "../core/validation.ts";
import { readJson } from "./input.ts";
import { writeJson } from "./write-file.ts";

const OWNER_ONLY = 0o600;

/** Kept by service, so that a checkout which names another service is sent none of them. */
const credentialSchema = z.object({
  url: z.string(),
  /** Null for a root token, which serves any repository. */
  repo: z.string().nullable(),
  role: z.enum(["root", ...TOKEN_ROLES]),
  token: z.string(),
});

const fileSchema = z.object({ tokens: z.array(credentialSchema) });

export type Credential = z.output<typeof credentialSchema>;

export function credentialsPath(): string {
  const folder = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  return join(folder, "proofhouse", "credentials.json");
}

/** The repository's token that was saved last, or else the service's root token. */
export function findCredential(
  url: string,
  repo: string | undefined,
  role?: Role,
): Credential | undefined {
  const candidates = readCredentials().filter(
    (credential) => credential.url === url && credential.role === (role ?? credential.role),
  );
  return (
    candidates.findLast((credential) => isSameName(credential.repo, repo)) ??
    candidates.find((credential) => credential.repo === null)
  );
}

export function hasLoggedIn(url: string): boolean {
  return readCredentials().some((credential) => credential.url === url);
}

/**
 * A token that was exported in one checkout stays in the shell that enters the next, where it opens
 * nothing. This is that repository's own saved token of the same role.
 */
export function counterpartOf(
  token: string,
  url: string,
  repo: string | undefined,
): Credential | undefined {
  const saved = readableCredentials();
  const own = saved.find((credential) => credential.token === token);
  if (!own?.repo || isSameName(own.repo, repo)) return undefined;
  return saved.findLast(
    (each) => each.url === url && each.role === own.role && isSameName(each.repo, repo),
  );
}

/** Whoever exports a token does not depend on this file, nor on being allowed to read it. */
function readableCredentials(): Credential[] {
  try {
    return readCredentials();
  } catch {
    return [];
  }
}

/** Replaces only a token of the same role: another could never be shown again. */
export function saveCredential(credential: Credential): void {
  const others = readCredentials().filter(
    ({ url, repo, role }) =>
      url !== credential.url || role !== credential.role || !isSameName(repo, credential.repo),
  );
  writeJson(credentialsPath(), { tokens: [...others, credential] }, OWNER_ONLY);
}

function readCredentials(): Credential[] {
  const path = credentialsPath();
  return existsSync(path) ? validate(fileSchema, readJson(path), path).tokens : [];
}
