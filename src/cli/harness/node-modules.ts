// A node_modules of the place's own, whose packages are links to the user's. A package manager that
// runs there replaces the links, and a workspace's packages are the place's.

import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { type Move, moved } from "./move.ts";

export function borrowModules({ from, to }: Move, checkout: Move): void {
  if (!existsSync(from)) return;
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    const inside = { from: join(from, name), to: join(to, name) };
    if (name === ".bin") borrowPrograms(inside);
    else if (name.startsWith("@")) borrowModules(inside, checkout);
    // The rest of the hidden entries are caches, and the package manager's account of the folder.
    else if (!name.startsWith(".") && existsSync(inside.from)) {
      symlinkSync(standIn(realpathSync(inside.from), checkout), inside.to, "junction");
    }
  }
}

/** An ignored link, which leads into the place if it led into the checkout. */
export function copyLink(path: string, checkout: Move): void {
  const target = resolve(dirname(path), readlinkSync(path));
  symlinkSync(moved(target, checkout), moved(path, checkout), "junction");
}

function standIn(target: string, checkout: Move): string {
  const isInstalled = target.slice(checkout.from.length).split(sep).includes("node_modules");
  return isInstalled ? target : moved(target, checkout);
}

/** npm's are relative links. pnpm's and Windows's are scripts that find their package from where they lie. */
function borrowPrograms({ from, to }: Move): void {
  mkdirSync(to);
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [program, copy] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isSymbolicLink()) symlinkSync(readlinkSync(program), copy);
    else if (/\.cmd$/i.test(program)) writeFileSync(copy, `@"${program}" %*\r\n`);
    else
      writeFileSync(copy, `#!/bin/sh\nexec '${program.replaceAll("'", "'\\''")}' "$@"\n`, {
        mode: 0o755,
      });
  }
}
