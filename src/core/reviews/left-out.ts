import binaryExtensions from "binary-extensions";
import { readFile } from "../git/files.ts";
import { lineage } from "../git/paths.ts";
import type { ObjectSource } from "../git/reader.ts";
import { compileGlobs, globError, type PathMatcher } from "../glob.ts";
import { type ChangedFile, textOf } from "./files.ts";
import type { LeftOut } from "./review.ts";

const LOCK_FILES = new Set(
  `bun.lock bun.lockb Cargo.lock Cartfile.resolved composer.lock conan.lock deno.lock flake.lock
  Gemfile.lock go.sum go.work.sum gradle.lockfile mix.lock MODULE.bazel.lock npm-shrinkwrap.json
  package-lock.json Package.resolved packages.lock.json pdm.lock Pipfile.lock pixi.lock
  pnpm-lock.yaml Podfile.lock poetry.lock pubspec.lock renv.lock uv.lock yarn.lock
  .terraform.lock.hcl`.split(/\s+/),
);

const BINARY_EXTENSIONS = new Set([...binaryExtensions, "wasm"]);

/** Go's convention and Meta's, in a comment that opens one of a file's first lines. */
const GENERATED_MARK = /^(?:.*\n){0,4}\W*(?:@generated\b|code generated .*do not edit)/i;

/** A stray byte in a comment must not take a source file out of review. */
const MAX_UNREADABLE_SHARE = 0.01;

interface Rule {
  matches: PathMatcher;
  isGenerated: boolean;
}

/**
 * Tells which changed files need no reading. Only the base can call a file generated, or a change
 * could hide its own code.
 */
export function leftOutUnder(
  objects: ObjectSource,
  baseTree: string,
): (file: ChangedFile) => LeftOut["why"] | undefined {
  const rules = new Map<string, Rule[]>();

  /** As in git, the last line of the deepest `.gitattributes` that speaks of the path decides. */
  function attributeOf(path: string): boolean | undefined {
    const said = lineage(path)
      .slice(0, -1)
      .flatMap((folder) => {
        const prefix = folder && `${folder}/`;
        if (!rules.has(prefix)) {
          const file = readFile(objects, baseTree, `${prefix}.gitattributes`);
          rules.set(prefix, file.status === "ok" ? rulesIn(file.text) : []);
        }
        return rules.get(prefix)?.filter(({ matches }) => matches(path.slice(prefix.length))) ?? [];
      });
    return said.at(-1)?.isGenerated;
  }

  return ({ path, from = path, before, after }) => {
    // A file that is moved out of review, or into it, is read.
    const both = (holds: (path: string) => unknown): boolean => [from, path].every(holds);
    if (both((each) => LOCK_FILES.has(each.slice(each.lastIndexOf("/") + 1)))) return "lock";
    if (both(attributeOf)) return "generated";

    const [old, now] = [textOf(objects, before), textOf(objects, after)];
    const isMarked = from === path && attributeOf(path) !== false && GENERATED_MARK.test(old ?? "");
    if (isMarked) return "generated";
    const hasBinaryName = BINARY_EXTENSIONS.has(path.replace(/^.*\./s, "").toLowerCase());
    const isBinary = (text: string | undefined): boolean =>
      text === undefined ? hasBinaryName : isUnreadable(text, hasBinaryName);
    return (!before || isBinary(old)) && (!after || isBinary(now)) ? "binary" : undefined;
  };
}

function isUnreadable(text: string, hasBinaryName: boolean): boolean {
  const unreadable = text.length - text.replace(/[\0\uFFFD]/g, "").length;
  if (hasBinaryName) return unreadable > 0;
  return text.includes("\0") && unreadable > MAX_UNREADABLE_SHARE * text.length;
}

function rulesIn(attributes: string): Rule[] {
  return attributes.split("\n").flatMap((line) => {
    const [, quoted, bare = "", rest = ""] = /^\s*(?:"([^"]*)"|([^#\s]\S*))(.*)/.exec(line) ?? [];
    const said = rest.split(/\s+/).findLast((word) => /^[-!]?linguist-generated(=|$)/.test(word));
    const pattern = quoted ?? bare;
    const glob = pattern.includes("/") ? pattern.replace(/^\//, "") : `**/${pattern}`;
    if (!said || globError(glob)) return [];
    return { matches: compileGlobs([glob]), isGenerated: !/^[-!]|=false$/.test(said) };
  });
}
