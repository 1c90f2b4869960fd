import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../support/mcp.ts";
import { Service } from "../support/service.ts";
import { createTeam } from "../support/team.ts";
import { Visitor } from "../worker/surfaces/dashboard/visitor.ts";

test("a full disk is named, and writing goes on once there is room", async ({ skip }) => {
  const service = new Service({});
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", "size=16m", "tmpfs", service.state]);
  skip(mounted.status !== 0, "a small disk takes the right to mount one");
  onTestFinished(async () => {
    await service.kill();
    spawnSync("umount", ["--lazy", service.state]);
  });
  await service.restart();
  const { agent } = await createTeam({ url: service.url });
  const add = (statement) => agent.http("POST R/learnings", { kind: "fact", statement });
  await add("Before the disk filled");

  const [mcp, visitor] = [await connect(agent), await Visitor.signedIn(agent)];

  const filler = join(service.state, "filler");
  expect(() => writeFileSync(filler, Buffer.alloc(16 << 20))).toThrow("ENOSPC");
  const full = {
    status: 507,
    body: { code: "storage-full", detail: expect.stringContaining("disk") },
  };
  expect(await add("While it was full")).toMatchObject(full);
  expect(await agent.http("GET /healthz")).toMatchObject(full);
  const row = { kind: "fact", statement: "By another way in" };
  expect((await mcp.call("add_learning", row)).answer).toMatchObject(full.body);
  expect((await visitor.post("R/ledger", { action: "add", ...row })).text).toContain("disk");

  rmSync(filler);
  expect((await agent.http("GET /healthz")).status).toBe(200);
  expect((await add("After there was room")).status).toBe(201);
  expect((await agent.http("GET R/learnings")).body.items).toHaveLength(2);
});
