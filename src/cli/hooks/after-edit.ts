// The entry point of `proofhouse hook post-tool-use`. It runs after every read and edit, and mostly
// has nothing to say, so its bundle only decides that. What it imports late is a second bundle.

import { mayBeArtefact } from "./claims.ts";
import { noteEdit } from "./own-edits.ts";
import { runHook } from "./run-hook.ts";
import { filesToBrief } from "./scoped-files.ts";

runHook("post-tool-use", async (event) => {
  noteEdit(event);
  if (!event.files.some(mayBeArtefact) && filesToBrief(event).length === 0) return {};
  const { postToolUse } = await import("./post-tool-use.ts");
  return postToolUse(event);
});
