// `wrangler dev`, which rebuilds on every change. Its secrets are made once, in .dev.vars.

import { existsSync, writeFileSync } from "node:fs";
import { DEFAULT_PORT, HOST } from "../src/cli/serve/address.ts";
import { randomHex } from "../src/core/digest.ts";
import { wrangler } from "./tools.ts";

const { PORT = String(DEFAULT_PORT), PROOFHOUSE_STATE, PROOFHOUSE_ADMIN_TOKEN } = process.env;

if (!existsSync(".dev.vars")) {
  const secrets = [
    `PROOFHOUSE_ADMIN_TOKEN=${PROOFHOUSE_ADMIN_TOKEN || `ph_root_${randomHex(32)}`}`,
    `PROOFHOUSE_SECRET_KEY=${randomHex(32)}`,
  ];
  writeFileSync(".dev.vars", `${secrets.join("\n")}\n`, { mode: 0o600 });
}
console.log("The root token is in .dev.vars.");

const state = PROOFHOUSE_STATE ? ["--persist-to", PROOFHOUSE_STATE] : [];
const args = ["dev", "--local", "--ip", HOST, "--port", PORT, ...state, ...process.argv.slice(2)];
process.exitCode = wrangler(args).status ?? 1;
