import { createPublicKey, verify } from "node:crypto";
import * as z from "zod";
import type { Client } from "../../client/client.ts";
import { parseJson } from "../../core/json.ts";
import type { ReceiptFinding } from "../../core/receipts/claims.ts";
import {
  envelopeSchema,
  type PublicKey,
  publicKeySchema,
  signedBytes,
} from "../../core/receipts/dsse.ts";
import { PAYLOAD_TYPE, type Statement, statementSchema } from "../../core/receipts/statement.ts";
import { validate } from "../../core/validation.ts";
import { readJson } from "../input.ts";

export const BAD_SIGNATURE: ReceiptFinding = {
  code: "signature",
  message: "None of the keys signed this receipt as it stands.",
};

/** From a file as `proofhouse receipt keys` prints it. Only without one is the service asked. */
export async function publicKeys(
  path: string | undefined,
  connect: () => Client | Promise<Client>,
): Promise<PublicKey[]> {
  if (path === undefined) return (await (await connect()).listSigningKeys()).keys;
  return validate(z.object({ keys: z.array(publicKeySchema) }), readJson(path), path).keys;
}

/** A receipt's statement, if one of the keys signed it. Nothing in it is read before that. */
export function openReceipt(path: string, keys: readonly PublicKey[]): Statement | undefined {
  return openEnvelope(validate(envelopeSchema, readJson(path), path), keys);
}

export function openEnvelope(
  envelope: z.output<typeof envelopeSchema>,
  keys: readonly PublicKey[],
): Statement | undefined {
  const payload = Buffer.from(envelope.payload, "base64");
  const signed = signedBytes(envelope.payloadType, payload);
  // A signature's keyid is not itself signed, so it decides nothing.
  const isAuthentic = keys.some((jwk) => {
    const key = createPublicKey({ key: jwk, format: "jwk" });
    return envelope.signatures.some(({ sig }) =>
      verify(null, signed, key, Buffer.from(sig, "base64")),
    );
  });
  if (!isAuthentic || envelope.payloadType !== PAYLOAD_TYPE) return undefined;
  return validate(statementSchema, parseJson(payload.toString(), "The statement"), "The statement");
}
