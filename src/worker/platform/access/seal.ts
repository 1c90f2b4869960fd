import { sha256 } from "@noble/hashes/sha2.js";
import { CompactEncrypt, compactDecrypt } from "jose";
import { Problem } from "../../../core/problem.ts";
import { toBytes, toText } from "../../../core/text.ts";
import type { Env } from "../env.ts";
import { SecretStore } from "../record/secrets.ts";
import type { Repo } from "../repo.ts";

export function seal(env: Env, secret: string): Promise<string> {
  const header = { alg: "dir", enc: "A256GCM" };
  return new CompactEncrypt(toBytes(secret)).setProtectedHeader(header).encrypt(keyOf(env));
}

export async function unseal(env: Env, sealed: string): Promise<string> {
  const { plaintext } = await compactDecrypt(sealed, keyOf(env)).catch(() => {
    const detail =
      "A stored secret was encrypted with another PROOFHOUSE_SECRET_KEY. Set it again.";
    throw Problem.unavailable("secret-unreadable", detail);
  });
  return toText(plaintext);
}

export async function readSecret(env: Env, repo: Repo, name: string): Promise<string | undefined> {
  const sealed = await repo.read(SecretStore).sealed(name);
  return sealed === undefined ? undefined : unseal(env, sealed);
}

function keyOf(env: Env): Uint8Array {
  const secret = env.PROOFHOUSE_SECRET_KEY ?? env.PROOFHOUSE_ADMIN_TOKEN;
  return sha256(toBytes(`proofhouse stored secrets\n${secret}`));
}
