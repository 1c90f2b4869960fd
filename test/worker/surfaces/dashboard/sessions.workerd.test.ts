import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import {
  findSession,
  LIFETIME_MS,
  spendLink,
  startSession,
} from "../../../../src/worker/platform/registry/sessions.ts";

afterEach(() => vi.useRealTimers());

test.each([
  ["link", spendLink],
  ["browser", findSession],
] as const)("a %s's secret works until its lifetime is over", async (kind, use) => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const [early, late] = [await startSession(env, kind, "h"), await startSession(env, kind, "h")];
  vi.setSystemTime(Date.now() + LIFETIME_MS[kind] - 1);
  expect(await use(env, early.secret)).toBe("h");
  vi.setSystemTime(Date.now() + 1);
  expect(await use(env, late.secret)).toBeFalsy();
});
