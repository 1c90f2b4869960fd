import { Checkout } from "../test/support/checkout.ts";

export const GATES = 50;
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
  const file = (path: string, content: string): string =>
    `M 100644 inline ${path}\ndata ${content.length}\n${content}\n`;
  const stream = ["commit refs/heads/main\ncommitter test <test@example.com> 0 +0000\ndata 0\n"];
  stream.push(file(".proofhouse/gates.yaml", model()));
  for (let at = 0; at < count; at++) {
    const folder = Math.floor(at / FILES_PER_FOLDER);
    const place = at % FILES_PER_FOLDER;
    const name = place === 0 ? "README.md" : `file-${place}.ts`;
    stream.push(file(`packages/p${folder % GATES}/module-${folder}/${name}`, `// ${at}\n`));
  }
  const checkout = Checkout.create();
  checkout.run(["fast-import", "--quiet"], { input: stream.join("") });
  checkout.git("reset", "--quiet", "--hard");
  return checkout;
}
