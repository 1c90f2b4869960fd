import { listFiles } from "../../../core/git/files.ts";
import type { ObjectReader } from "../../../core/git/reader.ts";
import { unmatchedScopes } from "../../../core/learnings/audit.ts";
import {
  recheckCitations,
  type Verification,
  verifyCitations,
} from "../../../core/learnings/citations.ts";
import { type CitationCheck, unchecked } from "../../../core/learnings/freshness.ts";
import type { At, Citation, HeldCitation } from "../../../core/learnings/learning.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";

function treeOf(objects: ObjectReader, { tree, commit }: At): string | undefined {
  return tree ?? (commit && objects.commit(commit)?.tree);
}

function verifyLearning(
  objects: ObjectReader,
  { at, citations }: { at: At; citations: Citation[] },
): Verification | undefined {
  const tree = treeOf(objects, at);
  return tree ? verifyCitations(objects, tree, citations) : undefined;
}

function recheckLearnings(
  objects: ObjectReader,
  { at, lists }: { at: At; lists: HeldCitation[][] },
): CitationCheck[][] {
  const tree = treeOf(objects, at);
  return tree ? recheckCitations(objects, tree, lists) : lists.map((list) => list.map(unchecked));
}

function scopesWithoutFiles(
  objects: ObjectReader,
  { at, scopes }: { at: At; scopes: string[] },
): string[] | undefined {
  const tree = treeOf(objects, at);
  const paths = (tree ? listFiles(objects, tree) : undefined)?.map(({ path }) => path);
  return paths && unmatchedScopes(scopes, paths);
}

export const learningQueries = gitQueries("learnings", {
  verifyLearning,
  recheckLearnings,
  scopesWithoutFiles,
});
