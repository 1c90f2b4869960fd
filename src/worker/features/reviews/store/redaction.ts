import { SERVICE } from "../../../../core/actor.ts";
import { type Traces, withoutTraces } from "../../../../core/learnings/redaction.ts";
import { AttachmentStore } from "../../../platform/record/attachments.ts";
import type { RecordContext } from "../../../platform/record/store.ts";
import { ReviewTables } from "./tables.ts";

/** Takes redacted learnings out of reviews, since a finding may be where their words came from. */
export function redactReviews({ log, store }: RecordContext, traces: readonly Traces[]): void {
  const [tables, attachments] = [store(ReviewTables), store(AttachmentStore)];
  for (const { id, body } of tables.all()) {
    const redacted = withoutTraces(attachments.text(body) as string, traces);
    if (!redacted) continue;
    attachments.erase(body);
    const data = { id, body: attachments.addText(SERVICE, redacted) };
    tables.journal.append("review.redacted", SERVICE, data);
  }
  for (const seq of tables.declineEvents()) {
    if (withoutTraces(JSON.stringify(log.erasable(seq) ?? ""), traces)) log.erase(seq);
  }
}
