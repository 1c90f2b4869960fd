// The real script and the real wrangler, against a stand-in for Cloudflare's API.

import { execFile } from "node:child_process";
import { afterEach, beforeEach, expect, inject, test } from "vitest";
import { tempFolder } from "../support/checkout.ts";
import { ROOT_TOKEN } from "../support/service.ts";
import { LocalCloudflare } from "./cloudflare.ts";

let cloudflare: LocalCloudflare;
beforeEach(async () => {
  cloudflare = await LocalCloudflare.start();
});
afterEach(() => {
  cloudflare.stop();
  expect(cloudflare.unknown).toEqual([]);
});

/** The selftest goes to the tests' own service, since nothing runs behind the stand-in. */
function deploy(variables = {}): Promise<{ code: number; output: string }> {
  const env = {
    PATH: process.env.PATH,
    HOME: tempFolder(),
    npm_config_update_notifier: "false",
    PROOFHOUSE_PUBLIC_URL: inject("serviceUrl"),
    ...cloudflare.env,
    ...variables,
  };
  return new Promise((resolve) => {
    execFile(process.execPath, ["scripts/deploy.ts"], { env }, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), output: stdout + stderr }),
    );
  });
}

const prepareAccount = () => Object.assign(cloudflare, { subdomain: "acme", hasR2: true });

test("a new account is told all that it lacks, before anything is made or shown", async () => {
  const { code, output } = await deploy();
  expect(output).toMatch(/workers\.dev subdomain.*\/workers\/onboarding\n.*R2.*\/r2\n/);
  expect(output).not.toContain("ph_root_");
  expect([code, cloudflare.writes]).toEqual([1, []]);
});

test("the root token is shown once it is stored, and no later run replaces it", async () => {
  prepareAccount();
  cloudflare.failing = /^PUT workers\/scripts\/[^/]+$/;
  const refused = await deploy();
  expect(refused.code).toBe(1);
  expect(refused.output).toContain("Refused by the test");
  expect(refused.output).not.toContain("ph_root_");

  cloudflare.failing = /consumers$/;
  const halfway = await deploy();
  const secrets = Object.fromEntries(cloudflare.secrets);
  expect(halfway.code).toBe(1);
  expect(halfway.output).toContain(`\n  ${secrets.PROOFHOUSE_ADMIN_TOKEN}\n`);

  cloudflare.failing = undefined;
  const { code, output } = await deploy();
  expect(code, output).toBe(0);
  expect(output).toContain("Deployed, but not tried");
  expect(output).not.toContain("ph_root_");
  expect(Object.fromEntries(cloudflare.secrets)).toEqual(secrets);
}, 400_000);

test("a first deploy makes what wrangler.toml names, and ends with the selftest", async () => {
  prepareAccount();
  const { code, output } = await deploy({ PROOFHOUSE_ADMIN_TOKEN: ROOT_TOKEN });
  expect(code, output).toBe(0);
  expect(output).toMatch(/^pass +delete/m);

  const { metadata, modules } = cloudflare.worker;
  expect(modules).toEqual(["worker.js"]);
  expect(metadata.keep_bindings).toContain("plain_text");
  expect(metadata.observability.logs.invocation_logs).toBe(false);
  expect(cloudflare.queues.map(({ queue_name }) => queue_name)).toContain("proofhouse-jobs");
  expect([cloudflare.databases.length, cloudflare.buckets.length]).toEqual([1, 1]);
}, 400_000);
