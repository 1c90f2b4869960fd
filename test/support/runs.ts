import { setTimeout as sleep } from "node:timers/promises";
import type { Claim, ClaimAnswer } from "../../src/api/runs.ts";
import type { RunDocument } from "../../src/core/runs/document.ts";
import type { Member } from "./team.ts";

export async function start(member: Member, graph: unknown, fields: object = {}): Promise<string> {
  const body = { graph, input: { task: "Add a discount code" }, ...fields };
  return (await member.client.startRun({ body })).id;
}

export function claim(member: Member, id: string, wait = 60): Promise<Claim> {
  return member.client.claimNode({ params: { id }, query: { wait } }) as Promise<Claim>;
}

export function answer(member: Member, id: string, { lease }: Claim, reply: string | ClaimAnswer) {
  const body = typeof reply === "string" ? { output: reply } : reply;
  return member.client.answerClaim({ params: { id, lease }, body });
}

/** Works a run's nodes, one at a time, until it stops running. */
export async function work(
  member: Member,
  id: string,
  script: (claim: Claim) => string | ClaimAnswer = () => "ok",
): Promise<RunDocument> {
  for (let next = await claim(member, id); next; next = await claim(member, id)) {
    await answer(member, id, next, script(next));
  }
  return settled(member, id);
}

export async function until(member: Member, id: string, holds: (run: RunDocument) => boolean) {
  for (;;) {
    const run = await member.client.getRun({ params: { id } });
    if (holds(run)) return run;
    await sleep(25);
  }
}

export function settled(member: Member, id: string): Promise<RunDocument> {
  return until(member, id, ({ status }) => status !== "running");
}
