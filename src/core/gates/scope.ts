import { PathIndex } from "./path-index.ts";

/** The paths outside a task's scope, in which a bare folder covers all that is under it. */
export function outsideScope(scope: readonly string[], paths: readonly string[]): string[] {
  const globs = scope.flatMap((glob) => {
    const bare = glob.replace(/\/+$/, "");
    return bare === "." ? "**" : [bare, `${bare}/**`];
  });
  const index = new PathIndex([{ paths: globs }]);
  return paths.filter((path) => index.groupsOf(path).length === 0);
}
