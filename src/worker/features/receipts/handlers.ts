import type { receiptOperations } from "../../../api/receipts.ts";
import type { Handlers } from "../../platform/handler.ts";
import { publicKeys, rotateKey } from "../../platform/registry/signing-keys.ts";
import { issueReceipt } from "./issue.ts";

export const receiptHandlers: Handlers<typeof receiptOperations> = {
  getReceipt: ({ env, repo, params }) => issueReceipt(env, repo, params.id),

  listSigningKeys: ({ env }) => publicKeys(env),

  async rotateSigningKey({ env }) {
    await rotateKey(env);
    return publicKeys(env);
  },
};
