import { Checkout } from "../test/support/checkout.ts";
import { MODEL_PATH } from "../test/support/gates.ts";

const GATES = 50;
const PACKAGES = 200;
const FILES_PER_FOLDER = 20;

/** One gate for each package. A README in every folder keeps any gate from taking one whole. */
function model(): string {
  const ids = Array.from({ length: GATES }, (_, at) => `p${at}`);
  const classes = ids.map((id) => ({ id, paths: [`packages/${id}/**/*.ts`], gates: [id] }));
  return JSON.stringify({
    version: 1,
    gates: ids.map((id) => ({ id, job: id, runs: "true" })),
    classes: [...classes, { id: "docs", paths: ["**/*.md"], gates: [] }],
  });
}

/** A monorepo of `count` files, no two of whose folders are alike. */
export function monorepo(count: number): Checkout {
  return withSources({ [MODEL_PATH]: model() }, count, GATES);
}

/** A workspace with one `each: package` gate, in which each package has up to four dependants. */
export function workspace(count: number): Checkout {
  const manifests = Array.from({ length: PACKAGES }, (_, at) => [
    `packages/p${at}/package.json`,
    JSON.stringify({ name: `p${at}`, dependencies: at > 0 ? { [`p${at >> 2}`]: "*" } : {} }),
  ]);
  const gates = [{ id: "test", runs: "true", each: "package" }];
  const files = {
    [MODEL_PATH]: JSON.stringify({ version: 1, gates }),
    "package.json": JSON.stringify({ workspaces: ["packages/*"] }),
    ...Object.fromEntries(manifests),
  };
  return withSources(files, count, PACKAGES);
}

function withSources(files: Record<string, string>, count: number, packages: number): Checkout {
  const file = (path: string, content: string): string =>
    `M 100644 inline ${path}\ndata ${content.length}\n${content}\n`;
  const stream = ["commit refs/heads/main\ncommitter test <test@example.com> 0 +0000\ndata 0\n"];
  for (const [path, content] of Object.entries(files)) stream.push(file(path, content));
  for (let at = 0; at < count; at++) {
    const folder = Math.floor(at / FILES_PER_FOLDER);
    const place = at % FILES_PER_FOLDER;
    const name = place === 0 ? "README.md" : `file-${place}.ts`;
    stream.push(file(`packages/p${folder % packages}/module-${folder}/${name}`, `// ${at}\n`));
  }
  const checkout = Checkout.create();
  checkout.run(["fast-import", "--quiet"], { input: stream.join("") });
  checkout.git("reset", "--quiet", "--hard");
  return checkout;
}
