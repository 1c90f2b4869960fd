import type { At } from "../../core/learnings/learning.ts";
import { takeSnapshot } from "../git/snapshot.ts";
import type { Session } from "../session.ts";

/**
 * The commit that the user named; else the working copy, if they are in one. Nothing is uploaded
 * ahead, because the service needs only the trees on the way to a cited file, and often none.
 */
export async function snapshotAt(session: Session, revision?: string): Promise<At> {
  if (revision !== undefined) return { commit: await session.git.commit(revision) };
  return session.checkout ? { tree: (await takeSnapshot(session.checkout)).tree } : {};
}

/** Help text that shows `proofhouse learn` with each of these arguments. */
export function examples(...uses: string[]): string {
  return ["\nExamples:", ...uses.map((use) => `  $ proofhouse learn ${use}`)].join("\n");
}
