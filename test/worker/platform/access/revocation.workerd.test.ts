import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import { SERVICE } from "../../../../src/core/actor.ts";
import { newToken, sha256Hex } from "../../../../src/core/digest.ts";
import { authenticate } from "../../../../src/worker/platform/access/authenticate.ts";
import { findRepo, registerRepo } from "../../../../src/worker/platform/registry/repos.ts";
import { saveToken } from "../../../../src/worker/platform/registry/tokens.ts";

afterEach(() => vi.useRealTimers());

test("a token that another isolate revokes stops within ten seconds, however busy it is", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  await registerRepo(env, "team/repo");
  const token = newToken();
  const issued = { id: "tok_1", role: "agent" as const, name: "agent", hash: sha256Hex(token) };
  await saveToken(env, await findRepo(env, "team/repo"), SERVICE, issued);
  const isAdmitted = () =>
    authenticate(env, token, { origin: "" }).then(
      Boolean,
      (error) => error.document.status !== 401,
    );
  expect(await isAdmitted()).toBe(true);

  // All that this isolate could ever see of it.
  await env.REGISTRY.prepare("UPDATE tokens SET revoked_at = 'now'").run();
  let seconds = 0;
  for (; seconds <= 10 && (await isAdmitted()); seconds++) vi.setSystemTime(Date.now() + 1000);
  expect(seconds).toBeLessThanOrEqual(10);
});
