import { join } from "node:path";

/** This runs from a bundle, in dist/cli. */
export function installCommand(): string {
  return `npm install --global ${JSON.stringify(join(import.meta.dirname, "../.."))}`;
}
