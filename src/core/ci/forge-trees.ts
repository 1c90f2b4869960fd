import * as z from "zod";
import { type GitObject, objectId } from "../git/object.ts";
import { objectIdSchema } from "../git/schemas.ts";
import { encodeTree } from "../git/tree.ts";
import { groupBy } from "../lists.ts";
import { Problem } from "../problem.ts";
import { toBytes } from "../text.ts";

/** The answer of GitHub's trees API. A recursive one lists subfolders' entries by their paths. */
export const treeListing = z.object({
  truncated: z.boolean(),
  tree: z.array(z.object({ path: z.string(), mode: z.string(), sha: objectIdSchema })),
});
export type TreeListing = z.output<typeof treeListing>;
type Listed = TreeListing["tree"][number];

const FOLDER_MODE = "040000";

export function listedFolders({ tree }: TreeListing): Listed[] {
  return tree.filter(({ mode }) => mode === FOLDER_MODE);
}

/**
 * The tree objects that a listing spells out: `root`, and from a recursive listing every folder
 * under it. Each must hash to the id that was asked for, so a wrong or cut list yields nothing.
 */
export function rebuildTrees(root: string, listing: TreeListing): GitObject[] {
  if (listing.truncated) {
    throw unusable(`GitHub cut short its listing of tree ${root}.`);
  }
  const entries = groupBy(listing.tree, ({ path }) => path.slice(0, nameStart(path)));
  const ids = new Map(listedFolders(listing).map(({ path, sha }) => [`${path}/`, sha]));
  ids.set("", root);

  return Array.from(entries, ([folder, listed]) => {
    const data = encodeFolder(listed);
    const id = objectId("tree", data);
    if (id !== ids.get(folder)) {
      throw unusable(`GitHub's listing of "${folder || "/"}" in tree ${root} has another hash.`);
    }
    return { id, type: "tree", data };
  });
}

function encodeFolder(listed: readonly Listed[]): Uint8Array {
  const entries = listed.map(({ path, mode, sha }) => {
    const name = path.slice(nameStart(path));
    // Git sorts by bytes, and a folder as if its name ended in a slash.
    const order = toBytes(mode === FOLDER_MODE ? `${name}/` : name);
    return { name, mode: mode.replace(/^0/, ""), id: sha, order };
  });
  return encodeTree(entries.sort((a, b) => compareBytes(a.order, b.order)));
}

function compareBytes(a: Uint8Array, b: Uint8Array): number {
  const at = a.findIndex((byte, index) => byte !== b[index]);
  return at === -1 ? a.length - b.length : (a[at] as number) - (b[at] ?? -1);
}

function nameStart(path: string): number {
  return path.lastIndexOf("/") + 1;
}

function unusable(cause: string): Problem {
  return Problem.upstream("forge-unusable", `${cause} Upload the commit with \`proofhouse push\`.`);
}
