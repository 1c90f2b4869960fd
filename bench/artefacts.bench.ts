import { readdirSync, readFileSync } from "node:fs";
import { checkArtefact } from "../src/core/artefacts/check.ts";
import { catalog, exampleOf, verification } from "../test/core/artefacts/reports.ts";
import { Checkout } from "../test/support/checkout.ts";
import { sharedPath } from "../test/support/contracts.ts";
import type { Bench } from "./support/bench.ts";
import { medians } from "./support/timing.ts";

const FILES = 1000;

export default async function artefacts(bench: Bench): Promise<void> {
  await oneFile(bench);
  await doctor(bench, "verification reports", (index) => [
    `M${index}/M${index}-VERIFICATION.md`,
    passes(8),
  ]);
  const real = realFiles();
  await doctor(bench, "real GSD files", (index) => {
    const [name, text] = real[index % real.length] as [string, string];
    return [`.gsd/milestones/M${index}/${name}`, text];
  });
  await tenTimes(bench);
}

function passes(criteria: number): string {
  return verification(Array(criteria).fill("Pass"));
}

function realFiles(): [name: string, text: string][] {
  const entries = readdirSync(sharedPath("data/gsd"), { recursive: true, withFileTypes: true });
  return entries
    .filter(({ name }) => catalog.claiming(`.gsd/milestones/${name}`))
    .map(({ name, parentPath }) => [name, readFileSync(`${parentPath}/${name}`, "utf8")]);
}

async function oneFile(bench: Bench): Promise<void> {
  const { root: cwd } = Checkout.create({ "M001-VERIFICATION.md": passes(8) });
  const check = (): unknown =>
    bench.cli(["output-lint", "check", "-f", "M001-VERIFICATION.md"], { cwd });
  const ms = await medians({ node: bench.nodeStart, check }, 30);
  const name = "output-lint check on one file / bare Node start";
  bench.report(name, ms.check / ms.node, { atMost: 3.5 }, `${ms.check.toFixed(0)} ms`);
}

async function doctor(
  bench: Bench,
  kind: string,
  fileAt: (index: number) => [path: string, text: string],
): Promise<void> {
  const files = Object.fromEntries(Array.from({ length: FILES }, (_, index) => fileAt(index)));
  const { root: cwd } = Checkout.create(files);
  function scan(): void {
    const { checked } = JSON.parse(bench.cli(["doctor", "--json"], { cwd }).stdout.toString());
    if (checked !== FILES) throw new Error(`doctor checked ${checked} of ${FILES} files`);
  }
  const ms = await medians({ node: bench.nodeStart, scan }, 7);
  const name = `doctor on ${FILES} ${kind} / bare Node start`;
  bench.report(name, ms.scan / ms.node, { atMost: 40 }, `${ms.scan.toFixed(0)} ms`);
}

/** In this process, where no start-up or network cost hides how the check itself grows. */
async function tenTimes(bench: Bench): Promise<void> {
  const inputs: Record<string, (size: number) => string> = {
    verification: passes,
    plan: (size) =>
      exampleOf("plan").replace(/<task id[\s\S]*<\/task>\n/, (task) =>
        Array.from({ length: size }, (_, id) => task.replace("T0001", `T${1000 + id}`)).join(""),
      ),
  };
  for (const [name, make] of Object.entries(inputs)) {
    const checksOf = (contents: string[]) => (): void => {
      for (const content of contents) {
        if (!checkArtefact(content, catalog.named(name)).ok) throw new Error(`The ${name} fails`);
      }
    };
    // Ten at a time: the median of single small checks is one in which no garbage was collected.
    const { tenSmall, large } = await medians(
      { tenSmall: checksOf(Array(10).fill(make(200))), large: checksOf([make(2000)]) },
      15,
    );
    const small = tenSmall / 10;
    const detail = `${small.toFixed(0)} ms, then ${large.toFixed(0)} ms`;
    bench.report(`a ${name} of 2,000 blocks / one of 200`, large / small, { atMost: 12 }, detail);
  }
}
