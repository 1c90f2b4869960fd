// Where each ecosystem keeps its tests, and which files and keys each tool takes its orders from.

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|cypress|t|__(tests|mocks|snapshots|fixtures)__|test[-_]?(data|utils?|helpers?|support|fixtures|cases|suite)|(integration|unit|runtime|e2e|functional|acceptance|android)[-_]?tests?|[\w.]+\.(unit|integration)?tests?)\//i;
/** Source that lies in a folder named like one of those: a Java package, or a route. */
const NOT_A_TEST_FOLDER = /(^|\/)src\/main\/|.\/t\//;
const TEST_FILE =
  /(^|\/)(test[_-][^/]*\.(py|rb|[cm]?js|c|cc|cpp|sh|lua|R)|tests?\.([cm]?[jt]sx?|py|rs|sh))$|[._-](tests?|spec|test-d|cy)\.\w+$|[a-z\d](Tests?|IT|Spec)\.(java|kt|scala|groovy|cs|fs|php|swift)$/;
const TEST_SUPPORT =
  /(^|\/)(conftest\.py|(setup[-_.]?tests?|(tests?|jest|vitest|spec)[-_.]?(setup|teardown|utils?|helpers?|support))(\.\w+)+|fixtures\/.*|snapshots\/.*)$|\.(snap|golden|ambr|feature|bats)$|\.(approved|verified|fixtures?|mocks?)\.\w+$/i;

/** A file that a runner would take for tests, by its name. */
export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}

/** A test, or a helper, a fixture or a snapshot. */
export function isTestPath(path: string): boolean {
  if (isTestFile(path) || TEST_SUPPORT.test(path)) return true;
  return TEST_FOLDER.test(path) && !NOT_A_TEST_FOLDER.test(path);
}

/** Where the code under test is, even when a gate's command runs a file from there. */
export function isInSourceFolder(path: string): boolean {
  return (
    /(^|\/)(src|lib|app|cmd|pkg|internal|dist)\//.test(path) &&
    !/^\.?(scripts?|ci|tools)\//.test(path)
  );
}

export interface Tool {
  /** How a command calls it. A second word is a subcommand. */
  commands: string[];
  /** Its configuration and ignore files, in any folder. */
  files?: string[];
  /** Its keys in package.json, its tables in pyproject.toml and its sections in setup.cfg. */
  keys?: string[];
  runsTests?: true;
  /** It runs other tools, and its command line does not say which. */
  opaque?: true;
  /** It leaves out what it finds up to date. */
  caches?: true;
}

const TSCONFIG = ["tsconfig*.json", "jsconfig.json"];
const TRANSFORMS = [...TSCONFIG, ".babelrc*", "babel.config.*", ".swcrc", ".env.test*"];
/** Python loads these ahead of the runner, or in its place. */
const PYTHON_HOOKS = ["{site,user}customize.py", "*.pth"];

export const TOOLS = {
  "node:test": { commands: [], files: [...TSCONFIG, "node.config.json"], runsTests: true },
  jest: {
    commands: ["jest", "react-scripts test"],
    files: ["jest*.config*.*", "jest[.-]preset.*", ...TRANSFORMS],
    keys: ["jest", "babel"],
    runsTests: true,
  },
  vitest: {
    commands: ["vitest"],
    files: ["vitest*.{config,workspace,projects,shared}*.*", "vite.config.*", ...TRANSFORMS],
    runsTests: true,
  },
  mocha: {
    commands: ["mocha"],
    files: [".mocharc*", ...TRANSFORMS],
    keys: ["mocha"],
    runsTests: true,
  },
  "other JavaScript runners": {
    commands: [
      "ava",
      "tap",
      "tape",
      "uvu",
      "jasmine",
      "karma",
      "playwright",
      "cypress",
      "bun test",
      "deno test",
      "tsd",
    ],
    files: [
      "{ava,playwright,cypress}.config.*",
      "karma.conf.*",
      ".taprc",
      "bunfig.toml",
      ...TRANSFORMS,
    ],
    keys: ["ava", "tap", "tsd"],
    runsTests: true,
  },
  nyc: { commands: ["nyc", "c8"], files: [".{nyc,c8}rc*", "nyc.config.*"], keys: ["nyc", "c8"] },
  npm: { commands: [], files: [".npmrc", ".yarnrc*"], keys: ["config"] },
  tsc: { commands: ["tsc", "tsgo", "vue-tsc"], files: TSCONFIG },
  eslint: {
    commands: ["eslint", "xo", "standard", "next lint"],
    files: [
      "{eslint,xo}.config.*",
      ".eslintrc*",
      ".eslintignore",
      "eslint-suppressions.json",
      ...TSCONFIG,
    ],
    keys: ["eslintConfig", "eslintIgnore", "xo", "standard"],
  },
  biome: { commands: ["biome"], files: ["biome.json*", ".gitignore", ".editorconfig"] },
  oxlint: { commands: ["oxlint"], files: [".oxlintrc*", ".eslintignore", ".gitignore"] },
  prettier: {
    commands: ["prettier"],
    files: [".prettierrc*", "prettier.config.*", ".prettierignore", ".gitignore", ".editorconfig"],
    keys: ["prettier"],
  },
  stylelint: {
    commands: ["stylelint"],
    files: [".stylelint*", "stylelint.config.*"],
    keys: ["stylelint"],
  },
  knip: { commands: ["knip"], files: ["{,.}knip.*"], keys: ["knip"] },
  markdownlint: { commands: ["markdownlint", "markdownlint-cli2"], files: [".markdownlint*"] },
  "spelling checkers": {
    commands: ["codespell", "cspell", "typos"],
    files: [".codespellrc", "{,.}cspell.*", "{,.,_}typos.toml"],
    keys: ["codespell", "typos"],
  },
  shellcheck: { commands: ["shellcheck"], files: [".shellcheckrc"] },
  pytest: {
    commands: ["pytest", "py.test"],
    files: ["{,.}pytest.{ini,toml}", "tox.ini", "pytest.py", ".coveragerc", ...PYTHON_HOOKS],
    keys: ["pytest", "coverage"],
    runsTests: true,
  },
  unittest: { commands: ["unittest"], files: ["unittest.py", ...PYTHON_HOOKS], runsTests: true },
  coverage: { commands: ["coverage"], files: [".coveragerc"], keys: ["coverage"] },
  ruff: { commands: ["ruff"], files: ["{,.}ruff.toml", ".gitignore", ".ignore"], keys: ["ruff"] },
  mypy: { commands: ["mypy"], files: ["{,.}mypy.ini"], keys: ["mypy"] },
  pyright: {
    commands: ["pyright", "basedpyright", "ty"],
    files: ["pyrightconfig.json", "ty.toml"],
    keys: ["pyright", "basedpyright", "ty"],
  },
  flake8: { commands: ["flake8"], files: [".flake8", "tox.ini"], keys: ["flake8"] },
  pylint: { commands: ["pylint"], files: ["{,.}pylintrc"], keys: ["pylint"] },
  black: {
    commands: ["black", "isort"],
    files: [".isort.cfg", ".gitignore"],
    keys: ["black", "isort"],
  },
  "go test": { commands: ["go test", "gotestsum"], runsTests: true },
  "go build": { commands: ["go build", "go vet", "go mod", "gofmt"] },
  golangci: {
    commands: ["golangci-lint", "staticcheck"],
    files: [".golangci.*", "staticcheck.conf"],
  },
  "cargo test": {
    commands: ["cargo test", "cargo nextest"],
    files: [".cargo/config*", "nextest.toml"],
    runsTests: true,
  },
  "cargo build": {
    commands: [
      "cargo build",
      "cargo check",
      "cargo clippy",
      "cargo fmt",
      "cargo doc",
      "cargo deny",
    ],
    files: [".cargo/config*", "{,.}{clippy,rustfmt}.toml", "deny.toml"],
  },
  maven: {
    commands: ["mvn", "mvnw"],
    files: ["mvnw", ".mvn/*.config", "checkstyle*.xml", "*suppressions.xml", "testng.xml"],
    runsTests: true,
  },
  gradle: {
    commands: ["gradle", "gradlew"],
    files: ["gradlew", "checkstyle*.xml", "*suppressions.xml", "detekt*.yml"],
    runsTests: true,
    caches: true,
  },
  dotnet: {
    commands: ["dotnet test"],
    files: ["*.runsettings", "xunit.runner.json"],
    runsTests: true,
  },
  rspec: { commands: ["rspec"], files: [".rspec"], runsTests: true },
  rubocop: { commands: ["rubocop"], files: [".rubocop*.yml"] },
  phpunit: { commands: ["phpunit", "pest"], files: ["phpunit*.xml*"], runsTests: true },
  phpstan: { commands: ["phpstan"], files: ["phpstan*.neon*"] },
  "monorepo runners": {
    commands: ["turbo", "nx", "lerna", "wireit"],
    files: ["{turbo,nx,project}.json"],
    keys: ["nx", "wireit"],
    opaque: true,
    caches: true,
  },
  "task runners": {
    commands: ["tox", "nox", "just", "task", "rake", "poe", "pre-commit", "prek"],
    files: [
      "tox.{ini,toml}",
      "noxfile.py",
      "{J,j,.j}ustfile",
      "Taskfile.y*ml",
      "Rakefile",
      ".pre-commit-config.yaml",
      "{M,m,GNUm}akefile",
      "{scripts,script,ci,.ci}/{test,check,lint,run[-_]test}*",
    ],
    keys: ["tox", "poe", "taskipy"],
    opaque: true,
  },
} satisfies Record<string, Tool>;

export type ToolName = keyof typeof TOOLS;
export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];

export function toolNamed(name: ToolName): Tool {
  return TOOLS[name];
}
