import {
  existsSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join, resolve } from "node:path";
import type { TestResult } from "../../core/tests/results.ts";
import type { Found } from "./found.ts";

const SETTINGS = [
  "pytest.toml",
  "pytest.ini",
  ".pytest.ini",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
];
const REPORT_LINE = /^-+ generated xml file: (.+) -+$/gm;
/** Far less than Python takes to start. */
const POLL_MS = 20;
/**
 * pytest expands this only inside another's test, so a pytest that a test starts reports to
 * another folder. Its value has colons, which Windows allows in no name.
 */
const OUTERMOST = process.platform === "win32" ? "pytest" : "$PYTEST_CURRENT_TEST";

/** Has each pytest that a command starts write a JUnit report, through `PYTEST_ADDOPTS`. */
export class PytestCapture {
  readonly options: string;
  readonly #folder: string;
  readonly #report: string;
  readonly #log: string;
  readonly #link: string;
  readonly #taken: string[] = [];
  readonly #timer: NodeJS.Timeout;

  /** `places` may hold pytest's settings, and `given` is what else the user has told it. */
  constructor(folder: string, places: readonly string[], given: string) {
    this.#folder = join(folder, OUTERMOST);
    this.#report = join(this.#folder, "report.xml");
    this.#log = join(folder, "pytest.log");
    this.#link = join(folder, "pytest-link");
    mkdirSync(this.#folder);
    symlinkSync(folder, this.#link, "junction");
    lutimesSync(this.#link, 0, 0);
    const report = join(this.#link, OUTERMOST, "report.xml");

    const files = places.flatMap((place) => SETTINGS.map((name) => join(place, name)));
    const settings = [given, ...files.filter(isFile).map((file) => readFileSync(file))].join("\n");
    // Ours would win over the user's own, whose files would then not be written.
    this.options = [
      ...(/junit-?xml/.test(settings)
        ? []
        : [`--junitxml=${JSON.stringify(report)}`, "-o junit_family=xunit1"]),
      ...(/log[-_]file/.test(settings) ? [] : [`--log-file=${JSON.stringify(this.#log)}`]),
    ].join(" ");
    // A command may run pytest twice, and the second report would replace the first.
    this.#timer = setInterval(() => this.#take(), POLL_MS).unref();
  }

  /**
   * Tells a pytest that ended early from none. It opens its log only once conftest.py, and so
   * perhaps the source, has been imported. Before that it writes nothing, but it does look at the
   * report's path, and Linux notes when a link is followed.
   */
  get hasStarted(): boolean {
    if (existsSync(this.#log)) return true;
    return process.platform === "linux" && lstatSync(this.#link).atimeMs > 0;
  }

  /** Whether a pytest refused the options, as one does whose plugin for them is turned off. */
  wasRefusedIn(output: string): boolean {
    const refusals = output.match(/error: unrecognized arguments: .*/g) ?? [];
    return refusals.some((line) => line.includes(this.#link) || line.includes(this.#log));
  }

  /** The reports of the runs, in order: ours, and those that pytest says it wrote elsewhere. */
  finish(output: string, sinceMs: number): string[] {
    clearInterval(this.#timer);
    this.#take();
    const own = [...output.matchAll(REPORT_LINE)]
      .map(([, path = ""]) => path)
      .filter((path) => !path.startsWith(resolve(this.#folder, "..")))
      .filter((path) => isFile(path) && statSync(path).mtimeMs >= sinceMs);
    return [...this.#taken, ...new Set(own)];
  }

  #take(): void {
    if (!existsSync(this.#report)) return;
    const taken = join(this.#folder, `${this.#taken.length}.xml`);
    try {
      renameSync(this.#report, taken);
      this.#taken.push(taken);
    } catch {
      // Windows moves no file that is still being written. The next turn will.
    }
  }
}

/** `locate` finds a file, which pytest names from a folder that its report does not give. */
export function pytestTests(cases: TestResult[], locate: (file: string) => string): Found {
  // A test has a case for each attempt, and one more if its teardown fails.
  const tests = new Map<string, TestResult>();
  for (const test of cases) {
    const earlier = tests.get(test.id);
    if (earlier?.status === "failed") continue;
    tests.set(test.id, {
      ...test,
      file: test.file && locate(test.file),
      line: test.line === undefined ? undefined : test.line + 1,
      message: test.message && withoutSource(test.message),
      flaky: (earlier && test.status === "passed") || undefined,
    });
  }
  return { tests: [...tests.values()] };
}

/** pytest lists each frame's whole function before the lines that say what went wrong. */
function withoutSource(message: string): string {
  const telling = message.split("\n").filter((line) => /^(E |> |\S+:\d+: )/.test(line));
  const errors = telling.filter((line) => line.startsWith("E "));
  if (errors.length === 0) return message;
  const others = telling.filter((line) => !line.startsWith("E "));
  return [...errors.map((line) => line.replace(/^E {1,7}/, "")), ...others].join("\n");
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}
