import { findPackages } from "../../../core/workspaces/find-packages.ts";
import { linkPackages, type Workspace } from "../../../core/workspaces/workspace.ts";
import type { Git } from "../../git/git.ts";
import { askCheckout } from "../../git/read-objects.ts";
import { takeSnapshot } from "../../git/snapshot.ts";
import { Describer } from "../commands/describe.ts";
import { Sources } from "../sources.ts";
import type { Reading } from "./checks.ts";

/** A workspace that cannot be read counts as none, so its checks are taken as CI runs them. */
export async function readCheckout(git: Git): Promise<{ reading: Reading; workspace: Workspace }> {
  const sources = new Sources(git.root, await git.files());
  const { tree } = await takeSnapshot(git);
  const found = await askCheckout(git, (objects) => findPackages(objects, tree));
  return {
    reading: { sources, describer: new Describer(sources) },
    workspace: found.status === "ok" ? linkPackages(found.packages) : [],
  };
}
