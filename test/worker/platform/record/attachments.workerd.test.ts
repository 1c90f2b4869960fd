import { expect, test } from "vitest";
import { SERVICE } from "../../../../src/core/actor.ts";
import { LostTexts } from "../../../../src/core/lost-texts.ts";
import { loadContent, stageContent } from "../../../../src/worker/platform/attachments.ts";
import { AttachmentStore } from "../../../../src/worker/platform/record/attachments.ts";
import { inRecord } from "../../../support/record.ts";

test("attachments of any size read back, and one is erased without the others", async () => {
  const long = `a${"😀".repeat(700_000)}`;
  const { events, attached } = await inRecord(({ store, log }) => {
    const attachments = store(AttachmentStore);
    const attached = ["kept", "erased", long].map((text) => attachments.addText(SERVICE, text));
    attachments.erase(attached[1]);
    return { events: [...log.after(0)], attached };
  });

  await inRecord(({ store, log }) => {
    for (const event of events) log.replay(event);
    const [kept, erased, large] = attached.map((parts) => store(AttachmentStore).text(parts));
    expect([kept, erased, large === long]).toEqual(["kept", undefined, true]);
  });
});

test("one that is too large for the record is kept in R2 until it is erased", () =>
  inRecord(async ({ env, repo, store, timers }) => {
    const attachments = store(AttachmentStore);
    const staged = await stageContent(env, repo, "12345", { folder: "f", maxRecordBytes: 4 });
    const attachment = attachments.add(SERVICE, staged);
    const read = () => loadContent(env, repo, attachments.content(attachment));
    expect([typeof attachment, await read()]).toEqual(["string", "12345"]);

    attachments.erase(attachment);
    await timers.fire(expect.unreachable);
    expect(await read()).toBeUndefined();
  }));

test("an audit names an attachment of research that has gone", () =>
  inRecord(({ store, log }) => {
    const attachments = store(AttachmentStore);
    const [output, parts] = ["output", "sources"].map((text) => attachments.addText(SERVICE, text));
    log.journal({ "research.judged": () => {} }).append("research.judged", SERVICE, { parts });
    attachments.erase([...output, ...parts]);

    const lost = new LostTexts();
    for (const event of log.after(0)) lost.see(event);
    expect(lost.faults()).toEqual([expect.stringContaining(`event ${parts[0]} is gone`)]);
  }));
