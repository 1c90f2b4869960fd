// What an earlier release stored must open whole. A later one may add fields to an answer.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { answersOf } from "../support/full-record.ts";
import { ROOT_TOKEN, Service } from "../support/service.ts";
import { Member } from "../support/team.ts";

const formats = readdirSync("test/fixtures").filter((name) => name.startsWith("format-"));

/** Leaves out what is worked out afresh for each answer, where a later release may do better. */
function fromRecord(answers) {
  const withoutAdvice = (verdict) =>
    JSON.parse(JSON.stringify(verdict), (key, value) => {
      if (key === "remediation") return undefined;
      if (key === "obligations") return value.filter(({ applicable }) => applicable);
      if (key === "questions") return value.map(({ id, status }) => ({ id, status }));
      return value;
    });
  const { taskVerdict, commitVerdict } = answers;
  return {
    ...answers,
    taskVerdict: withoutAdvice(taskVerdict),
    commitVerdict: withoutAdvice(commitVerdict),
  };
}

describe.each(formats)("%s", (format) => {
  const file = (name) => resolve("test/fixtures", format, name);
  const { repo, token, subjects, answers } = JSON.parse(
    readFileSync(file("expected.json"), "utf8"),
  );

  async function expectWhole(member) {
    expect(fromRecord(await answersOf(member, subjects))).toMatchObject(fromRecord(answers));
    await member.client.addLearning({
      body: { kind: "fact", statement: "It can still be written to" },
    });
    expect((await member.cli(undefined, ["audit", "verify"])).code).toBe(0);
  }

  test("its state folder opens, with its tokens", async () => {
    await using service = new Service({});
    execFileSync("tar", ["-xzf", file("state.tar.gz"), "-C", service.state]);
    await service.restart();
    await expectWhole(new Member(service.url, repo, token));
  });

  test("its backup restores", async () => {
    await using service = await Service.start();
    const root = new Member(service.url, repo, ROOT_TOKEN);
    expect((await root.cli(undefined, ["restore", file("backup.jsonl.gz")])).code).toBe(0);
    await expectWhole(root);
  });
});
