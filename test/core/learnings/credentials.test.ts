import { expect, test } from "vitest";
import { credentialIn } from "../../../src/core/learnings/credentials.ts";
import { FAKE_GITHUB_TOKEN } from "../../support/ledger.ts";

const noise = (length: number) => "q7Rt2Zk9".repeat(10).slice(0, length);

test.each([
  `Deploy with ${FAKE_GITHUB_TOKEN}`,
  `The key is AKIA${"Q7RT2ZK9".repeat(2)}`,
  `Use sk-ant-api03-${noise(10)}_${noise(30)}`,
  `Use sk-${noise(48)}`,
  `Use sk-proj-${noise(8)}-${noise(30)}`,
  `glpat-${noise(20)}`,
  `xoxb-1234567890-${noise(20)}`,
  `sk_live_${noise(24)}`,
  `ph_${"0a".repeat(24)}`,
  `eyJ${noise(20)}.eyJ${noise(20)}.${noise(20)}`,
  "-----BEGIN OPENSSH PRIVATE KEY-----",
  "Connect to postgres://app:hunter2@db.example.com/shop",
  "Connect to redis://:hunter2@cache",
  `Send Authorization: Bearer ${noise(32)}`,
  "Set DB_PASSWORD=tr0ub4dor&3",
  "Set DB_PASSWORD=hunter2",
  "Log in with password=correcthorsebatterystaple",
  `aws_secret_access_key = ${noise(13)}/K7${noise(5)}/${noise(18)}`,
  `aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYzzzzzzzKEY`,
  `{"api_key": "${noise(24)}"}`,
  "The staging password is Summer2026!",
  "The password is summer-2026",
  "The password is hunter22-prod",
  "The token is 3f2a9c1e-77b0-4d2e-9c41-0a5b6c7d8e9f",
  "The secret is 12-q7Rt2Zk9q7Rt",
  "The password is base64Zk9q7Rt2",
])("%s is a credential", (text) => {
  expect(credentialIn(text)).toBeDefined();
});

test.each([
  "Auth tokens go through KeychainStore",
  "GitHub tokens start with ghp_ and AWS keys with AKIA",
  "The password is hashed with argon2id",
  "The token is base64-encoded",
  "The secret is 256-bit and rotated monthly",
  "Set DB_PASSWORD=$DB_PASSWORD or password=<your-password1>",
  "Read apiKey: process.env.STRIPE_KEY_V2",
  "The secret is k8s-managed",
  "The token is Auth0-issued, the API key is 1Password-managed and the secret is S3-backed",
  "The token is i18n-aware; the password is 2FA-protected; the secret is x509-signed",
  "The secret is stored-in-k8s, and the token is HMAC-SHA256 or AES-256-GCM",
  "The access key is EC2/ECS-provided, and the token is OAuthv2",
  "token = readToken(v2)",
  "Type it as password: PasswordInput, and pass password=undefined for guests",
  "The secret is STRIPE_KEY_V2, kept at secret: vault/ci/deploy2",
  "The URL is postgres://user:password@localhost:5432/shop",
  "Send Authorization: Bearer <token>, never Basic authentication-headers",
  "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b",
  "Use the task-runner-configuration-loader, or sk-learn-compatible-estimators",
  "max_token=10000000",
])("%s is not", (text) => {
  expect(credentialIn(text)).toBeUndefined();
});
