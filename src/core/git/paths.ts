// Paths as git spells them: from the repository's root, with forward slashes. The root is "".

/** Whether `path` is `folder` or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  if (!path.startsWith(folder)) return false;
  return folder === "" || path.length === folder.length || path[folder.length] === "/";
}

/** The root, each folder on the way, and the path itself. */
export function lineage(path: string): string[] {
  const paths = [""];
  for (let at = path.indexOf("/"); at !== -1; at = path.indexOf("/", at + 1)) {
    paths.push(path.slice(0, at));
  }
  if (path !== "") paths.push(path);
  return paths;
}

/** A path that someone wrote, or nothing if it could lead out of the repository's files. */
export function repositoryPath(file: string): string | undefined {
  const isAbsolute = /^(?:[/\\]|~\/|[a-z]:[/\\]|file:\/)/i.test(file);
  const escapes = file.split(/[/\\]/).some((name) => /^(?:\.\.|\.git)$/i.test(name));
  if (isAbsolute || escapes || file.includes("\0")) return undefined;
  return file
    .split("/")
    .filter((name) => name !== "" && name !== ".")
    .join("/");
}

/** A relative path from `folder`, spelled from the root. Nothing if it leads out of the repository. */
export function resolvePath(folder: string, relative: string): string | undefined {
  if (relative.startsWith("/")) return undefined;
  const names: string[] = [];
  for (const name of `${folder}/${relative}`.split("/")) {
    if (name !== "..") names.push(...(name === "" || name === "." ? [] : [name]));
    else if (names.pop() === undefined) return undefined;
  }
  return names.join("/");
}
