import { statSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { Problem } from "../../core/problem.ts";
import type { TestResult } from "../../core/tests/results.ts";
import type { Git } from "../git/git.ts";
import type { Found } from "./found.ts";
import { readReport } from "./read-report.ts";

const JVM_REPORTS = [
  "**/target/{surefire,failsafe}-reports/TEST-*.xml",
  "**/build/test-results/**/TEST-*.xml",
];
/** Gradle did not run these tests again, so the reports that it wrote are not the whole suite. */
const GRADLE_REUSE = /^> Task \S*:(test|\w+Test) UP-TO-DATE$/m;

/**
 * Notes the files that a gate's `reports` match before it runs. The function that this gives reads
 * those written since, and throws if one is missing or unreadable.
 */
export function watchReports(
  git: Git,
  root: string,
  globs: readonly string[],
): () => Promise<Found[]> {
  const before = new Map(filesAt(root, globs).map((file) => [file, stampOf(root, file)]));
  return async () => {
    const isNew = (file: string): boolean => before.get(file) !== stampOf(root, file);
    const written = globs.flatMap((glob) => {
      const files = filesAt(root, [glob]);
      if (files.some(isNew)) return files.filter(isNew);
      const cause = files[0] ? `${files[0]} is left from an earlier run` : "it wrote no such file";
      throw Problem.invalid("report-invalid", `its report ${glob} is missing: ${cause}`);
    });

    // What the globs match is no input of any gate, so they must not match the project's own files.
    const left = new Set([...before.keys()].filter((file) => !isNew(file)));
    const tracked = left.size > 0 && (await git.list(["ls-files", "-z"])).find((f) => left.has(f));
    if (tracked) {
      const cause = `its reports match ${tracked}, which git tracks and the command did not write`;
      throw Problem.invalid("report-invalid", `${cause}: narrow them`);
    }
    return [...new Set(written)].map((file) => ({ tests: readReport(join(root, file), file) }));
  };
}

/** The reports that Maven or Gradle wrote under `root` since a time. */
export function jvmTests(root: string, sinceMs: number, output: string, exit: number): Found[] {
  const found = filesAt(root, JVM_REPORTS)
    .filter((file) => statSync(join(root, file)).mtimeMs >= sinceMs)
    .map((file) => readReport(join(root, file), file))
    .map((tests) => ({ tests: exit === 0 ? withoutRetried(tests) : tests }));
  const hasFailure = found.some(({ tests }) => tests.some(({ status }) => status === "failed"));
  return GRADLE_REUSE.test(output) && !hasFailure ? [] : found;
}

/** Gradle's retry plugin lists each attempt as a test of its own. */
function withoutRetried(tests: TestResult[]): TestResult[] {
  const last = new Map(tests.map((test) => [test.id, test]));
  return tests.filter((test) => {
    const retry = last.get(test.id);
    if (test.status !== "failed" || retry?.status !== "passed") return true;
    retry.flaky = true;
    return false;
  });
}

function filesAt(root: string, globs: readonly string[]): string[] {
  const ignore = ["**/node_modules/**", "**/.git/**"];
  const options = { cwd: root, dot: true, expandDirectories: false, extglob: false, ignore };
  return globSync(globs, options).sort();
}

function stampOf(root: string, file: string): string | undefined {
  const stats = statSync(join(root, file), { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeNs}`;
}
