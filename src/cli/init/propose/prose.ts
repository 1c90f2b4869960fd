import type { Git } from "../../git/git.ts";
import { type Meaning, programsIn } from "../commands/meaning.ts";
import { CODE_ONLY, CODE_ONLY_PROGRAM } from "../commands/programs.ts";
import type { Sources } from "../sources.ts";
import type { Check } from "./checks.ts";

/** MDX is left out: it is compiled, as code is. */
const EXTENSIONS = ["md", "rst", "adoc"];
const PROSE = new RegExp(`\\.(${EXTENSIONS.join("|")})$`);
/** Where prose is kept for people. Anywhere else it may be a fixture, a template or a prompt. */
const FOLDERS = ["docs", "doc", ".github", ".changeset"];
const MAX_EXCEPTIONS = 50;

/** Files that may name a document without any gate reading it for that. */
const NOT_READERS = [
  ...EXTENSIONS.map((extension) => `*.${extension}`),
  ...[
    ".github/*.y*ml",
    "*CODEOWNERS",
    ".gitlab-ci.yml",
    ".proofhouse",
    ".changeset",
    ".claude",
    ".cursor",
    ".codex",
  ],
  ...["*.lock", "*-lock.*", "*ignore", "*.gitattributes", "*.editorconfig", "*.svg"],
];
const COMMENT = /^\s*(\/\/|#(?![![]|include)|\*|\/\*|<!--|--\s|;)/;
const URL = /\bhttps?:\/\/\S+/g;
/** Tools that find code in documents by themselves. */
const READS_DOCUMENTS =
  /eslint\S*markdown|@antfu\/eslint-config|\bsybil\b|pytest.examples|doctest-glob/;

export interface Prose {
  paths: string[];
  /** Files among those which the repository's code or settings name. */
  except: string[];
}

/** The documents that nothing in the repository's code, settings or commands points to. */
export async function unreadProse(git: Git, sources: Sources, commands: string[]): Promise<Prose> {
  const documents = sources.files.filter((file) => PROSE.test(file));
  const lines = [...(await linesAboutProse(git)), ...commands]
    .filter((line) => !COMMENT.test(line))
    .map((line) => line.replace(URL, ""));
  const isSaid = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  const words = new Set(lines.flatMap((line) => line.match(/[\w.-]+/g) ?? []));
  const isNamed = (file: string): boolean => {
    const name = file.slice(file.lastIndexOf("/") + 1);
    return words.has(name) || (/[^\w.-]/.test(name) && lines.some((line) => line.includes(name)));
  };

  const prose: Prose = { paths: [], except: [] };
  for (const folder of ["", ...FOLDERS]) {
    const isWalked = folder !== "" && isSaid(mentionOf(folder));
    for (const extension of isWalked || isSaid(READS_DOCUMENTS) ? [] : EXTENSIONS) {
      const isHere = (file: string): boolean =>
        file.endsWith(extension) && (folder ? file.startsWith(`${folder}/`) : !file.includes("/"));
      const here = documents.filter(isHere);
      const named = here.filter(isNamed);
      const isExpected = here.length > 0 || (folder === "" && extension === "md");
      if (!isExpected || isSaid(everyFileOf(extension)) || named.length > MAX_EXCEPTIONS) continue;
      prose.paths.push(folder ? `${folder}/**/*.${extension}` : `*.${extension}`);
      prose.except.push(...named);
    }
  }
  return prose;
}

/** Whether a check might read documents that nothing names, as a formatter or a spell checker does. */
export function mayReadProse({ meaning, isPerPackage }: Check): boolean {
  const isCodeOnly = ({ name, bare, isTask }: Meaning): boolean => {
    if (CODE_ONLY_PROGRAM.test(bare)) return true;
    // The text of a script in another language has been searched with all other code.
    if (isTask) return /^(node|tsx|ts-node|bun|python[\d.]*) /.test(bare) && !/doc/.test(name);
    return CODE_ONLY.test(name) || name === "typing";
  };
  return !isPerPackage && !programsIn(meaning).every(isCodeOnly);
}

/** A folder's name as a string, an argument, or the start of a path. */
function mentionOf(folder: string): RegExp {
  const name = folder.replace(".", "\\.");
  return new RegExp(`["'\`/]${name}["'\`]|(?<![\\w.-])${name}/(?!workflows|actions)`);
}

/** A glob or a test for an extension, such as `*.md`, `*.{js,md}` or `".md"`. */
function everyFileOf(extension: string): RegExp {
  return new RegExp(`[*"'\`\\\\]\\.${extension}\\b|\\*\\.\\{[\\w,]*\\b${extension}\\b`);
}

function linesAboutProse(git: Git): Promise<string[]> {
  const names = FOLDERS.map((folder) => folder.replace(".", "\\.")).join("|");
  const kinds = EXTENSIONS.join("|");
  const pattern = `[.,{](${kinds})([^a-z]|$)|(${names})["'\`/]|markdown|eslint-config|sybil|pytest.examples|doctest-glob`;
  const others = NOT_READERS.map((path) => `:(exclude)${path}`);
  const args = [
    "grep",
    "--untracked",
    "--no-color",
    "--no-line-number",
    "--no-column",
    "-hIE",
    "-e",
    pattern,
  ];
  return git.list([...args, "--", ".", ...others], { tolerate: [1] });
}
