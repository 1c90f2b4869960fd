import { readSchemaFiles } from "../../../core/artefacts/gate.ts";
import type { SchemaFile } from "../../../core/artefacts/own-schemas.ts";
import { findEntry, readFile } from "../../../core/git/files.ts";
import type { ObjectReader } from "../../../core/git/reader.ts";
import { citationChecker } from "../../../core/research/file-citations.ts";
import { type CitationVerdict, judgeCitations } from "../../../core/runs/citations.ts";
import { answerToolCall, type ToolCall } from "../../../core/runs/tools/call.ts";
import type { Sieve } from "../../../core/runs/tools/grep.ts";
import { toBytes } from "../../../core/text.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";
import type { StoredObjects } from "../../platform/object-store/stored-objects.ts";

/** Objects can share a thread, and locally all do, so a grep gives way at each of its pauses. */
async function callTool(
  objects: ObjectReader,
  { tree, ...call }: ToolCall & { tree: string },
  store: StoredObjects,
): Promise<string> {
  const work = answerToolCall({ objects, tree }, call, sieveOf(store));
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
    await scheduler.wait(0);
  }
}

function sieveOf({ db }: StoredObjects): Sieve {
  return (ids, text, ignoreCase) => {
    const rows = db.all<{ id: string }>(
      `SELECT objects.id FROM json_each(?) JOIN objects ON objects.id = value AND part = 0
       WHERE instr(${ignoreCase ? "lower(data)" : "data"}, ?)`,
      JSON.stringify(ids),
      ignoreCase ? text : toBytes(text),
    );
    return new Set(rows.map(({ id }) => id));
  };
}

function checkRunCitations(
  objects: ObjectReader,
  { tree, citations }: { tree: string; citations: unknown[] },
): CitationVerdict {
  return judgeCitations(citations, citationChecker(objects, tree));
}

/** A graph file at a commit, and whether the trusted tip holds the very same file. */
function projectGraph(
  objects: ObjectReader,
  { path, commit, tip }: { path: string; commit: string; tip: string | null },
): { text: string; isAtTip: boolean } | undefined {
  const [tree, tipTree] = [commit, tip].map((id) => id && objects.commit(id)?.tree);
  const atTip = tipTree ? findEntry(objects, tipTree, path) : undefined;
  const file = tree ? readFile(objects, tree, path) : undefined;
  return file?.status === "ok" ? { text: file.text, isAtTip: file.id === atTip?.id } : undefined;
}

function schemaFiles(objects: ObjectReader, commit: string): SchemaFile[] | undefined {
  const tree = objects.commit(commit)?.tree;
  return tree === undefined ? undefined : readSchemaFiles(objects, tree);
}

export const runQueries = gitQueries("runs", {
  schemaFiles,
  callTool,
  checkRunCitations,
  projectGraph,
});
