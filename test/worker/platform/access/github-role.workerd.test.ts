import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import { roleOnGithub } from "../../../../src/worker/platform/access/github-role.ts";
import { saveApp, saveLink } from "../../../../src/worker/platform/registry/github-app.ts";
import { saveUser } from "../../../../src/worker/platform/registry/github-users.ts";
import { findRepo, registerRepo } from "../../../../src/worker/platform/registry/repos.ts";

afterEach(() => vi.restoreAllMocks());

test("a role is asked for again after five minutes, and outlasts an outage for an hour", async () => {
  const user = { id: 5, login: "ada" };
  await registerRepo(env, "acme/roles");
  const repo = await findRepo(env, "acme/roles");
  await saveApp(env, { id: 1, githubUrl: "https://github.example" });
  await saveLink(env, {
    ...repo,
    github_id: 9,
    full_name: repo.slug,
    default_branch: "main",
    installation_id: 1,
  });
  await saveUser(env, user, [9]);

  const keeper = { token: async () => ({ value: "token" }) };
  const withKeeper = { ...env, GITHUB_APP: { getByName: () => keeper } };
  const start = Date.now();
  function roleAt(minutes: number, permission?: string, id = user.id) {
    vi.spyOn(Date, "now").mockReturnValue(start + minutes * 60_000);
    vi.spyOn(globalThis, "fetch").mockImplementation(async () =>
      Response.json(
        { permission, role_name: permission, user: { id } },
        { status: permission ? 200 : 503 },
      ),
    );
    return roleOnGithub(withKeeper, user, repo);
  }

  expect(await roleAt(0, "admin")).toBe("maintainer");
  expect(await roleAt(4, "write")).toBe("maintainer");
  expect(await roleAt(5, "write")).toBe("agent");
  expect(await roleAt(64)).toBe("agent");
  await expect(roleAt(65)).rejects.toThrow("503");
  // Someone else has taken the login.
  expect(await roleAt(66, "admin", 6)).toBeNull();
});
