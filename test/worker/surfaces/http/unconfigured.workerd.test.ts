import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { app } from "../../../../src/worker/surfaces/http/app.ts";

test.each(["/healthz", "/v1/whoami", "/mcp", "/"])(
  "with no root token, %s is refused",
  async (path) => {
    const headers = { authorization: "Bearer undefined" };
    const response = await app.request(
      path,
      { headers },
      { ...env, PROOFHOUSE_ADMIN_TOKEN: undefined },
    );
    expect([response.status, (await response.json()).code]).toEqual([503, "not-configured"]);
  },
);
