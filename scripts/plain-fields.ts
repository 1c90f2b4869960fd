import { readFile } from "node:fs/promises";
import type { Plugin } from "esbuild";

/** A call of the helper. The field's doc comment may stand before its name. */
const FIELD = /_defineProperty\(\s*this,\s*(?:\/\*[\s\S]*?\*\/\s*)?("\w+"),/g;

/**
 * markdown-it is published with its class fields compiled to a helper, which it calls a dozen times
 * for each token. Plain assignments do the same, and save a tenth of an artefact's check.
 */
export const plainFields: Plugin = {
  name: "plain-fields",
  setup(bundler) {
    bundler.onLoad({ filter: /markdown-it\.mjs$/ }, async ({ path }) => {
      const contents = (await readFile(path, "utf8")).replace(FIELD, "(this[$1] =");
      if (/_defineProperty\(\s*this/.test(contents)) throw new Error("A field was passed over.");
      return { contents };
    });
  },
};
