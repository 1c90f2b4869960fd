import { type Envelope, signedBytes } from "../../../core/receipts/dsse.ts";
import { PAYLOAD_TYPE } from "../../../core/receipts/statement.ts";
import { toBytes } from "../../../core/text.ts";
import type { Env } from "../../platform/env.ts";
import { signingKey } from "../../platform/registry/signing-keys.ts";
import type { Repo } from "../../platform/repo.ts";
import { ReceiptStore } from "./store/receipts.ts";

/** A finished task's receipt. It is signed when first asked for, so a crash cannot lose one. */
export async function issueReceipt(env: Env, repo: Repo, taskId: string): Promise<Envelope> {
  const prepared = await repo.read(ReceiptStore).prepare(taskId);
  if ("envelope" in prepared) return prepared.envelope;

  const payload = toBytes(JSON.stringify(prepared.statement));
  const { kid, key } = await signingKey(env);
  const signature = await crypto.subtle.sign("Ed25519", key, signedBytes(PAYLOAD_TYPE, payload));
  return repo.update(ReceiptStore).keep(taskId, {
    payloadType: PAYLOAD_TYPE,
    payload: payload.toBase64(),
    signatures: [{ keyid: kid, sig: new Uint8Array(signature).toBase64() }],
  });
}
