// The Worker's side of attachments: it moves the large ones to and from R2.

import { randomHex } from "../../core/digest.ts";
import { byteLength } from "../../core/text.ts";
import type { RepoIdentity } from "./durable-objects.ts";
import type { Env } from "./env.ts";
import type { Content } from "./record/attachments.ts";

export interface Placement {
  /** Where it goes in R2, below the repository's own prefix. */
  folder: string;
  /** A text up to this size goes into the record, which spares a write to R2 and a read. */
  maxRecordBytes: number;
}

/**
 * Readies a text for a store to attach. One in R2 is written once, under a new key that counts
 * only when the record has taken it, so no retry or race can change it.
 */
export async function stageContent(
  env: Env,
  repo: RepoIdentity,
  text: string,
  { folder, maxRecordBytes }: Placement,
): Promise<Content> {
  if (byteLength(text) <= maxRecordBytes) return { text };
  const key = `${folder}/${randomHex(8)}`;
  await env.RUN_DATA.put(`${repo.id}/${key}`, text);
  return { key };
}

/** Nothing if it has been erased from R2. */
export async function loadContent(
  env: Env,
  repo: RepoIdentity,
  content: Content,
): Promise<string | undefined> {
  if ("text" in content) return content.text;
  return (await env.RUN_DATA.get(`${repo.id}/${content.key}`))?.text();
}

/** For a staged text that the record did not take. */
export async function discardContent(
  env: Env,
  repo: RepoIdentity,
  content: Content,
): Promise<void> {
  if ("key" in content) await env.RUN_DATA.delete(`${repo.id}/${content.key}`);
}
