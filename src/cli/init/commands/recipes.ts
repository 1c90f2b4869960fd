import { resolvePath } from "../../../core/git/paths.ts";
import { mappingOf, type Sources, textOf } from "../sources.ts";

const MAKEFILES = ["GNUmakefile", "Makefile", "makefile"];
const JUSTFILES = ["justfile", "Justfile", ".justfile"];
const SHELL_SCRIPT = /^#!.*\b(ba|z|da)?sh\b/;

/** What a script of the package.json in `folder` runs. */
export function packageScript(sources: Sources, folder: string, name: string): string | undefined {
  const scripts = mappingOf(sources.value(fileIn(folder, "package.json")).scripts);
  return Object.hasOwn(scripts, name) ? textOf(scripts[name]) : undefined;
}

/** What a file of the repository runs, if it is a shell script. */
export function shellScript(sources: Sources, file: string): string | undefined {
  const text = sources.text(file);
  return SHELL_SCRIPT.test(text) || file.endsWith(".sh") ? text : undefined;
}

/**
 * What a target of make or a recipe of just runs, as a script that first calls its prerequisites.
 * With no target, the first in the file.
 */
export function recipe(
  sources: Sources,
  folder: string,
  { program, target }: { program: string; target?: string },
): { name: string; script: string } | undefined {
  const names = program === "just" ? JUSTFILES : MAKEFILES;
  const file = names.map((name) => fileIn(folder, name)).find((path) => sources.has(path));
  const text = sources.text(file ?? "").replace(/[ \t]*\\\n\s*/g, " ");
  const rules = [
    ...text.matchAll(/^@?(\w[^:=\n#]*):(?![:=])(.*)((?:\n[ \t].*|\n#.*|\n(?=\n*[ \t]))*)/gm),
  ];
  const rule = rules.find(([, targets = ""]) => !target || targets.split(" ").includes(target));
  if (!rule) return undefined;

  const [, heading = "", after = "", body = ""] = rule;
  const isTarget = (name: string): boolean => rules.some(([, one]) => one?.trim() === name);
  const prerequisites = after.replace(/#.*/, "").trim().split(/\s+/).filter(isTarget);
  const lines = withMakeVariables(body, text).replace(/^[ \t]+[@+-]*/gm, "");
  const script = [...prerequisites.map((name) => `${program} ${name}`), lines].join("\n");
  return { name: target ?? heading.split(" ")[0] ?? "", script };
}

/** Those that the file sets to plain text. One that it never sets is empty, as it is for make. */
function withMakeVariables(body: string, makefile: string): string {
  return body
    .replace(/^\s*@?\$\((info|warning) .*/gm, "")
    .replace(/\$[({](\w+)[)}]/g, (_, name) => {
      const value = new RegExp(`^(?:export )?${name} *[:?]*= *(.*)`, "m").exec(makefile)?.[1] ?? "";
      return name === "MAKE" ? "make" : value.includes("$") ? `$${name}` : value;
    });
}

export function fileIn(folder: string, name: string): string {
  return resolvePath(folder, name) ?? "";
}
