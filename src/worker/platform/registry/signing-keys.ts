import { calculateJwkThumbprint, exportJWK, generateKeyPair, importJWK } from "jose";
import type { KeySet } from "../../../api/receipts.ts";
import { seal, unseal } from "../access/seal.ts";
import type { Env } from "../env.ts";
import { registry } from "./database.ts";

const CURVE = { kty: "OKP", crv: "Ed25519" } as const;

interface KeyRow {
  kid: string;
  x: string;
  sealed_private_key: string | null;
  created_at: string;
  retired_at: string | null;
}

export async function publicKeys(env: Env): Promise<KeySet> {
  const rows = await allKeys(env);
  return { keys: rows.map(({ sealed_private_key: _, ...key }) => ({ ...CURVE, ...key })) };
}

export async function signingKey(env: Env): Promise<{ kid: string; key: CryptoKey }> {
  const [{ kid, x, sealed_private_key }] = await allKeys(env);
  const d = await unseal(env, sealed_private_key ?? "");
  return { kid, key: (await importJWK({ ...CURVE, x, d }, "Ed25519")) as CryptoKey };
}

/** Makes a new key, and destroys the private half of the one that it replaces. */
export async function rotateKey(env: Env): Promise<void> {
  const db = await registry(env);
  const retire = db.prepare(
    "UPDATE signing_keys SET sealed_private_key = NULL, retired_at = ? WHERE retired_at IS NULL",
  );
  await db.batch([retire.bind(new Date().toISOString()), await insertNewKey(env, db)]);
}

/** Newest first. A deployment's first key is made when it is first needed. */
async function allKeys(env: Env): Promise<[KeyRow, ...KeyRow[]]> {
  const db = await registry(env);
  const { results } = await db
    .prepare(
      "SELECT kid, x, sealed_private_key, created_at, retired_at FROM signing_keys ORDER BY seq DESC",
    )
    .all<KeyRow>();
  const [newest, ...older] = results;
  if (newest) return [newest, ...older];
  await (await insertNewKey(env, db)).run();
  return allKeys(env);
}

/** It inserts nothing while another key is in use, so two first requests make one key. */
async function insertNewKey(env: Env, db: D1Database): Promise<D1PreparedStatement> {
  const { privateKey } = await generateKeyPair("Ed25519", { extractable: true });
  const { x, d = "" } = await exportJWK(privateKey);
  const insert = db.prepare(
    `INSERT INTO signing_keys (kid, x, sealed_private_key, created_at) SELECT ?, ?, ?, ?
     WHERE NOT EXISTS (SELECT 1 FROM signing_keys WHERE retired_at IS NULL)`,
  );
  const kid = await calculateJwkThumbprint({ ...CURVE, x });
  return insert.bind(kid, x, await seal(env, d), new Date().toISOString());
}
