import { json } from "node:stream/consumers";
import { nodeTransport } from "../src/cli/node-transport.ts";
import { wrangler } from "./tools.ts";

const API = process.env.CLOUDFLARE_API_BASE_URL || "https://api.cloudflare.com/client/v4";
const DASHBOARD = "https://dash.cloudflare.com";

/** What a new account lacks. Wrangler would find out halfway, and cannot ask without a terminal. */
const NEEDS = [
  {
    path: "workers/subdomain",
    lackingCode: 10_007,
    fault: "The account has no workers.dev subdomain, which Workflows need. Choose one at",
    page: "workers/onboarding",
  },
  {
    path: "r2/buckets",
    lackingCode: 10_042,
    fault: "R2 is not switched on for the account, and runs keep their data there. Enable it at",
    page: "r2",
  },
];

/** All that would stop a deploy to the account that wrangler is logged in to, each with its remedy. */
export async function accountFaults(): Promise<string[]> {
  const account = process.env.CLOUDFLARE_ACCOUNT_ID || onlyAccount();
  const { token, key = "", email = "" } = ask<Record<string, string>>("auth", "token");
  const headers: Record<string, string> = token
    ? { authorization: `Bearer ${token}` }
    : { "x-auth-key": key, "x-auth-email": email };

  const faults: string[] = [];
  for (const { path, lackingCode, fault, page } of NEEDS) {
    const url = new URL(`${API}/accounts/${account}/${path}`);
    const { body } = await nodeTransport().send({ method: "GET", url, headers });
    const { errors } = (await json(body)) as { errors?: { code: number }[] };
    // Any other refusal is left to wrangler: a narrow token may deploy, and yet not read these.
    if (errors?.some(({ code }) => code === lackingCode)) {
      faults.push(`${fault} ${DASHBOARD}/${account}/${page}`);
    }
  }
  return faults;
}

function onlyAccount(): string {
  const { accounts } = ask<{ accounts: { id: string; name: string }[] }>("whoami");
  if (accounts[0] && accounts.length === 1) return accounts[0].id;
  const choices = accounts.map(({ id, name }) => `  ${id}  ${name}`);
  throw new Error(["Set CLOUDFLARE_ACCOUNT_ID to the account to use:", ...choices].join("\n"));
}

function ask<Answer>(...command: string[]): Answer {
  const { status, stdout, stderr } = wrangler([...command, "--json"], { stdio: "pipe" });
  if (status === 0) return JSON.parse(stdout);
  const remedy = "Run `npx wrangler login`, or set CLOUDFLARE_API_TOKEN.";
  throw new Error(`${stderr}Cloudflare does not know who you are. ${remedy}`);
}
