import { toBytes } from "../../../core/text.ts";
import type { Repo } from "../../platform/repo.ts";
import { LearningStore } from "./store/reading.ts";

/** The active rows as JSON Lines. A chunk is read only when the one before has been taken. */
export function exportLedger(repo: Repo): ReadableStream<Uint8Array> {
  let after = 0;
  return new ReadableStream({
    async pull(controller) {
      const { lines, next } = await repo.read(LearningStore).exportAfter(after);
      if (lines !== "") controller.enqueue(toBytes(lines));
      if (next === null) controller.close();
      else after = next;
    },
  });
}
