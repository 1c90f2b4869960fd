import { type Meaning, programsIn } from "../commands/meaning.ts";
import { valuesOf } from "../commands/shell.ts";
import type { Check } from "./checks.ts";

const MAX_LENGTH = 40;
/** Words that say where a script is run, and not what it checks. */
const FILLER = /^(ci|pr|run)$/;

/** A name for each check that a person would give it, with no two alike. */
export function nameChecks(checks: readonly Check[], taken: readonly string[]): Map<Check, string> {
  const used = new Set(taken);
  const names = new Map<Check, string>();
  // The shortest command of a kind gets the plain name.
  for (const check of checks.toSorted((a, b) => a.runs.length - b.runs.length)) {
    const siblings = checks.filter((other) => other !== check && stemOf(other) === stemOf(check));
    const options = optionsFor(check, siblings).map(slug);
    let name = options.find((option) => option && option.length <= MAX_LENGTH && !used.has(option));
    for (let count = 2; !name || used.has(name); count++)
      name = `${stemOf(check).slice(0, MAX_LENGTH)}-${count}`;
    used.add(name);
    names.set(check, name);
  }
  return names;
}

function stemOf({ meaning, cwd }: Check): string {
  const name = nameOf(meaning);
  const folder = cwd.split("/").at(-1) ?? "";
  if (folder.includes(name)) return slug(folder);
  return slug(name.includes(folder) ? name : `${name} ${folder}`) || "check";
}

/** `make ci` is called `test` if all that it does is run tests. */
function nameOf(meaning: Meaning): string {
  const checks = programsIn(meaning).filter(({ kind }) => kind === "check");
  const [only, ...others] = new Set(checks.map(({ name }) => name));
  if (!FILLER.test(meaning.name)) return meaning.name;
  return only && others.length === 0 && !FILLER.test(only) ? only : "check";
}

function optionsFor(check: Check, siblings: readonly Check[]): string[] {
  const { meaning, origin } = check;
  const stem = stemOf(check);
  const words = meaning.bare.split(" ");
  const features = valuesOf(words, /^(-F|--features)$/).join(" ");
  const theirs = new Set(siblings.flatMap((other) => other.meaning.bare.split(" ")));
  const [own = ""] = words.filter((word) => !theirs.has(word) && !/^-(\w|-?verbose)$/.test(word));
  const isOtherTool = !meaning.isTask && own === words[0];
  const tool = words[1] === meaning.name ? `${own} ${meaning.name}` : own;
  const detail = features || meaning.scope.at(-1)?.split("/").at(-1) || own;
  const withStem = (text = ""): string => (slug(text).includes(stem) ? text : `${stem} ${text}`);
  return [
    stem,
    isOtherTool ? tool : withStem(detail),
    withStem(origin?.job.id),
    withStem(origin?.steps[0]?.label),
    ...words.map(withStem).reverse(),
  ];
}

function slug(text: string): string {
  const spaced = text.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  const words = spaced.match(/[a-z\d]+/g) ?? [];
  const telling = words.filter((word) => !FILLER.test(word));
  return (telling.length > 0 ? telling : words).join("-");
}
