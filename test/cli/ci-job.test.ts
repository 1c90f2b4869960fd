import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readJob } from "../../src/cli/ci-job.ts";
import { tempFolder } from "../support/checkout.ts";

test("outside CI there is no job", () => {
  expect(readJob({ CI: "true" })).toBeUndefined();
});

describe("GitHub Actions", () => {
  function job(name: string, ref: string, event: object, env = {}) {
    const path = join(tempFolder(), "event.json");
    writeFileSync(path, JSON.stringify({ repository: { default_branch: "main" }, ...event }));
    return readJob({
      GITHUB_ACTIONS: "true",
      GITHUB_SHA: "checked-out",
      GITHUB_REF: ref,
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: path,
      ...env,
    });
  }
  const request = { pull_request: { head: { sha: "head" }, base: { sha: "base", ref: "main" } } };
  const own = { commit: "checked-out", head: "checked-out" };

  test("a pull request credits its head", () => {
    expect(job("pull_request", "refs/pull/1/merge", request, { GITHUB_HEAD_REF: "fix" })).toEqual({
      ...own,
      head: "head",
      base: "base",
      branch: "fix",
    });
  });

  test.each(["pull_request_target", "pull_request"])("%s on the base branch does not", (name) => {
    expect(job(name, "refs/heads/main", request)).toEqual({ ...own, branch: "main" });
  });

  test.each([
    ["refs/heads/main", "before", { base: "before", branch: "main" }],
    ["refs/heads/main", "0".repeat(40), { branch: "main" }],
    ["refs/heads/fix/it", "before", { branch: "fix/it" }],
    ["refs/tags/v1", "before", {}],
  ])("a push to %s from %s", (ref, before, expected) => {
    expect(job("push", ref, { before })).toEqual({ ...own, ...expected });
  });

  test("a merge queue's entry is not measured from the one before it", () => {
    const event = { merge_group: { base_sha: "base" } };
    expect(job("merge_group", "refs/heads/queue", event)).toMatchObject({
      ...own,
      base: undefined,
    });
  });
});

describe("GitLab", () => {
  const env = { GITLAB_CI: "true", CI_COMMIT_SHA: "checked-out", CI_DEFAULT_BRANCH: "main" };
  const request = {
    ...env,
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "fix",
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: "",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: "fork-point",
  };

  test("a merge request's own pipeline", () => {
    expect(readJob(request)).toMatchObject({
      head: "checked-out",
      base: "fork-point",
      branch: "fix",
    });
  });

  test("a merged result credits the source branch's head", () => {
    const merged = {
      ...request,
      CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: "head",
      CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "target",
    };
    expect(readJob(merged)).toMatchObject({ commit: "checked-out", head: "head", base: "target" });
  });

  test("a merge request into another branch names no base", () => {
    const stacked = { ...request, CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "other" };
    expect(readJob(stacked)).toEqual({ commit: "checked-out", head: "checked-out", branch: "fix" });
  });

  test("a push to the default branch", () => {
    const push = { ...env, CI_COMMIT_BRANCH: "main", CI_COMMIT_BEFORE_SHA: "before" };
    expect(readJob(push)).toMatchObject({ base: "before", branch: "main" });
  });
});
