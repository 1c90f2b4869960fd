import { existsSync } from "node:fs";
import { checkFile } from "../artefacts/check-file.ts";
import { Project } from "../artefacts/project.ts";
import { Git } from "../git/git.ts";
import { oneLine } from "../output.ts";
import { keepClaims, mayBeArtefact, stampOf } from "./claims.ts";
import type { HookEvent } from "./event.ts";
import { fileBrief } from "./file-brief.ts";
import type { Reply } from "./reply.ts";
import { filesToBrief } from "./scoped-files.ts";
import { isRepeat } from "./state.ts";

/** Lints the artefacts among the files just written, and gives the rows for files that are new to it. */
export async function postToolUse(event: HookEvent): Promise<Reply> {
  // A patch also names the file that it moved away.
  const written = event.files.filter((file) => existsSync(file) && mayBeArtefact(file));
  const refusal = (await Promise.all(written.map(refusalOf))).filter(Boolean).join("\n\n");
  if (refusal) {
    // A file's rows wait for its next edit, since a refusal may need all of the room.
    const git = event.isCursor && event.toolUse && (await Git.find(event.folder));
    return git && isRepeat(git, "post-tool-use", event) ? {} : { toAgent: refusal, blocks: true };
  }
  const files = filesToBrief(event);
  return { toAgent: files.length > 0 ? await fileBrief(event, files) : "" };
}

async function refusalOf(file: string): Promise<string | undefined> {
  const root = Project.rootOf(file);
  const stamp = root && stampOf(root);
  const project = await Project.open(file);
  if (root && stamp) keepClaims(root, stamp, project.catalog.schemas);

  const schema = project.claiming(file);
  const verdict = schema && checkFile(file, schema);
  if (!verdict || verdict.ok) return undefined;
  return `${oneLine(project.pathOf(file))}\n${verdict.feedback}`;
}
