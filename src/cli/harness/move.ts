import { existsSync } from "node:fs";
import { delimiter, sep } from "node:path";

/** A folder of the user's, and the one that stands for it in a trial's place. */
export interface Move {
  from: string;
  to: string;
}

function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}

/** The same path in the place. One outside the folder stays as it is. */
export function moved(path: string, { from, to }: Move): string {
  return isInside(path, from) ? to + path.slice(from.length) : path;
}

/** The same for each mention in a text. A longer name that starts alike is left alone. */
export function movedText(text: string, { from, to }: Move): string {
  return text.split(from).reduce((done, rest) => done + (/^[\w.-]/.test(rest) ? from : to) + rest);
}

/** Variables such as PATH and PYTHONPATH, aimed at the place wherever it has what they name. */
export function movedEnvironment(move: Move, env = process.env): NodeJS.ProcessEnv {
  const inPlace = (path: string): string =>
    existsSync(moved(path, move)) ? moved(path, move) : path;
  return Object.fromEntries(
    Object.entries(env).map(([name, value = ""]) => [
      name,
      value.split(delimiter).map(inPlace).join(delimiter),
    ]),
  );
}
