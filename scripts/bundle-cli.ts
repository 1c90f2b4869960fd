import { chmodSync, readdirSync, rmSync } from "node:fs";
import { basename, resolve } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { routesOnly } from "./routes-only.ts";

const COMMANDS = resolve("src/cli/commands");
const EVERY_COMMAND = "all";

/** This hook runs after every edit, so it starts from a bundle that holds next to nothing. */
const AFTER_EDIT = "src/cli/hooks/after-edit.ts";
const AFTER_EDIT_LATE = { specifier: "./post-tool-use.ts", path: "src/cli/hooks/post-tool-use.ts" };

/** CommonJS, since Node 20 can neither cache an ES module's code nor start one as quickly. */
const FOR_NODE: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  mainFields: ["module", "main"],
  alias: {
    // Its ES module needs `import.meta.url`.
    fdir: "./node_modules/fdir/dist/index.cjs",
    // The library's Node build reads process.env for every token that it lexes.
    yaml: "./node_modules/yaml/browser/index.js",
    "yaml/util": "./node_modules/yaml/browser/dist/util.js",
  },
  define: { "import.meta.dirname": "__dirname" },
  supported: { "dynamic-import": false },
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: "warning",
};

/**
 * Zod is set up late wherever a late import uses it, and esbuild then forgets to set it up for a
 * library that imports it as "zod/v4". Both names are the same module.
 */
const oneZod: Plugin = {
  name: "one-zod",
  setup(bundler) {
    bundler.onResolve({ filter: /^zod\/v4$/ }, ({ kind, resolveDir }) =>
      bundler.resolve("zod", { kind, resolveDir }),
    );
  },
};

/** One bundle for each file in src/cli/commands, one with them all for help, and the launcher. */
export async function bundleCli(): Promise<string[]> {
  const names = readdirSync(COMMANDS).map((file) => basename(file, ".ts"));
  rmSync("dist/cli", { recursive: true, force: true });
  const { bundles, inputs } = await bundle({
    entryPoints: [
      ...[...names, EVERY_COMMAND].map((name) => ({ in: `program:${name}`, out: name })),
      ...[AFTER_EDIT, AFTER_EDIT_LATE.path].map((path) => ({
        in: path,
        out: basename(path, ".ts"),
      })),
    ],
    plugins: [programs(names), routesOnly, oneZod],
    external: ["miniflare", AFTER_EDIT_LATE.specifier],
  });

  const byLine = {
    ...Object.fromEntries(names.map((name) => [name, bundles.get(`program:${name}`)])),
    "hook post-tool-use": bundles.get(AFTER_EDIT),
    "*": bundles.get(`program:${EVERY_COMMAND}`),
  };
  const late = { [AFTER_EDIT_LATE.specifier]: bundles.get(AFTER_EDIT_LATE.path) };
  await build({
    ...FOR_NODE,
    entryPoints: ["src/cli/launcher.ts"],
    outfile: "dist/proofhouse.cjs",
    banner: { js: "#!/usr/bin/env node" },
    define: {
      ...FOR_NODE.define,
      PROGRAMS: JSON.stringify(byLine),
      LATE_IMPORTS: JSON.stringify(late),
    },
  });
  chmodSync("dist/proofhouse.cjs", 0o755);
  return inputs;
}

/** Builds into dist/cli, and gives each entry point's file name and all that went into them. */
async function bundle(
  options: BuildOptions,
): Promise<{ bundles: Map<string | undefined, string>; inputs: string[] }> {
  const into = { entryNames: "[name]-[hash]", outdir: "dist/cli", metafile: true } as const;
  const { metafile } = await build({ ...FOR_NODE, ...options, ...into });
  const outputs = Object.entries(metafile.outputs);
  const bundles = new Map(outputs.map(([path, { entryPoint }]) => [entryPoint, basename(path)]));
  return { bundles, inputs: Object.keys(metafile.inputs) };
}

/** Makes `program:NAME` an entry point that runs that command. */
function programs(names: readonly string[]): Plugin {
  return {
    name: "programs",
    setup(bundler) {
      bundler.onResolve({ filter: /^program:/ }, ({ path }) => ({
        namespace: "program",
        path: path.replace("program:", ""),
      }));
      bundler.onLoad({ filter: /./, namespace: "program" }, ({ path }) => {
        const included = path === EVERY_COMMAND ? names : [path];
        const contents = [
          `import { run } from "../program.ts";`,
          ...included.map((name, at) => `import command${at} from "./${name}.ts";`),
          `run([${included.map((_, at) => `command${at}`)}]);`,
        ].join("\n");
        return { contents, resolveDir: COMMANDS };
      });
    },
  };
}
