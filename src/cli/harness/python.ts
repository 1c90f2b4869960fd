// An editable install points Python at the user's checkout, and uv or pip would re-point it at the
// place. So the place gets a virtual environment of its own, which reads the user's packages from
// where they are and has its own pointers.

import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { KIB } from "../../core/limits.ts";
import type { Git } from "../git/git.ts";
import { type Move, moved, movedEnvironment, movedText } from "./move.ts";

const PROJECT = /(^|\/)(pyproject\.toml|setup\.py|setup\.cfg)$/;
/** The files through which an editable install finds its source. */
const POINTER = /\.(pth|egg-link)$|^_.*editable.*\.py$/;
const MAX_SCRIPT_BYTES = 64 * KIB;
const MAX_PROJECTS = 100;

export function isVenv(folder: string): boolean {
  return existsSync(join(folder, "pyvenv.cfg"));
}

export function borrowVenv(venv: Move, checkout: Move): Move {
  const repoint = (file: string): string =>
    movedText(movedText(readFileSync(file, "utf8"), venv), checkout);
  mkdirSync(venv.to, { recursive: true });
  cpSync(join(venv.from, "pyvenv.cfg"), join(venv.to, "pyvenv.cfg"));

  for (const folder of ["bin", "Scripts"].map((name) => join(venv.from, name)).filter(existsSync)) {
    mkdirSync(moved(folder, venv));
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const program = join(folder, entry.name);
      const copy = moved(program, venv);
      if (entry.isSymbolicLink()) symlinkSync(readlinkSync(program), copy);
      else if (entry.isFile() && isScript(program))
        writeFileSync(copy, repoint(program), { mode: 0o755 });
      else if (entry.isFile()) cpSync(program, copy);
    }
  }
  for (const packages of sitePackagesOf(venv.from)) {
    const own = moved(packages, venv);
    mkdirSync(own, { recursive: true });
    // These are read in the order of their names, and the others may import from it.
    writeFileSync(join(own, "00-borrowed.pth"), `${packages}\n`);
    for (const name of readdirSync(packages).filter((name) => POINTER.test(name))) {
      writeFileSync(join(own, name), repoint(join(packages, name)));
    }
  }
  return venv;
}

/**
 * The variables for a place, with each environment that they name swapped for one of its own.
 * `borrowed` are those that the checkout holds, and the others go into `folder`.
 */
export async function withPython(
  git: Git,
  checkout: Move,
  { borrowed, folder }: { borrowed: Move[]; folder: string },
): Promise<NodeJS.ProcessEnv> {
  const manifests = (await git.files()).filter((path) => PROJECT.test(path)).slice(0, MAX_PROJECTS);
  if (manifests.length === 0) return movedEnvironment(checkout);

  const {
    VIRTUAL_ENV = borrowed.length > 0 ? undefined : poetryVenv(git.root),
    UV_PROJECT_ENVIRONMENT,
    PATH = "",
  } = process.env;
  const named = [
    VIRTUAL_ENV,
    UV_PROJECT_ENVIRONMENT,
    ...PATH.split(delimiter).map((bin) => dirname(bin)),
  ];
  const others = [...new Set(named)]
    .filter(
      (from): from is string =>
        !!from && isVenv(from) && !borrowed.some((venv) => venv.from === from),
    )
    .map((from, at) => borrowVenv({ from, to: join(folder, `venv-${at}`) }, checkout));
  const env = [...others, checkout].reduce((variables, move) => movedEnvironment(move, variables), {
    ...process.env,
    ...(VIRTUAL_ENV && { VIRTUAL_ENV }),
  } as NodeJS.ProcessEnv);

  // A command may also name an interpreter that we do not see, such as the system's.
  const sources = manifests.map((path) => {
    const project = join(checkout.to, dirname(path));
    return existsSync(join(project, "src")) ? join(project, "src") : project;
  });
  const isHeld = borrowed.length > 0 && process.platform !== "win32";
  return {
    ...env,
    PYTHONPATH: isHeld
      ? env.PYTHONPATH
      : [env.PYTHONPATH ?? [], ...new Set(sources)].flat().join(delimiter),
    PIP_REQUIRE_VIRTUALENV: "1",
    // uv would take the borrowed packages for missing, and install them all.
    ...(borrowed.length > 0 && { UV_NO_SYNC: "1" }),
  };
}

/** Poetry keeps a project's environment elsewhere, under a name made from the project's path. */
function poetryVenv(root: string): string | undefined {
  if (!existsSync(join(root, "poetry.lock"))) return undefined;
  try {
    const options = { cwd: root, encoding: "utf8", stdio: "pipe" } as const;
    return execFileSync("poetry", ["env", "info", "--path"], options).trim();
  } catch {
    return undefined;
  }
}

function sitePackagesOf(venv: string): string[] {
  const lib = join(venv, process.platform === "win32" ? "Lib" : "lib");
  const folders = existsSync(lib) ? [lib, ...readdirSync(lib).map((name) => join(lib, name))] : [];
  return folders.map((folder) => join(folder, "site-packages")).filter(existsSync);
}

function isScript(file: string): boolean {
  return statSync(file).size <= MAX_SCRIPT_BYTES && !readFileSync(file).includes(0);
}
