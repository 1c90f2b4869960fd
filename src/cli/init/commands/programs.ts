// What well-known programs do. A command that is in none of these tables is judged by its name, or
// by its step's, and is otherwise listed as left out.

/** Programs that run the command after their own flags. */
export const LAUNCHER =
  /^(?:(?:npx|pnpx|bunx|uvx|env|time|exec|command|xvfb-run|cross-env|nyc|c8|timeout \S+|(?:npm|pnpm|yarn) (?:exec|dlx)|(?:bundle|composer) exec|(?:uv|uv tool|poetry|pipenv|pdm|pipx|coverage) run|go (?:tool|run(?= \S+@))|python[\d.]*(?: -[WX] ?\S+| -[bBIu]+)* -m)(?= ))/;
export const LAUNCHER_FLAG_WITH_VALUE =
  /^(-p|--(python|(only-|no-)?group|extra|with(-requirements|-editable)?|package|project|directory|from|spec|env-file|source|rcfile|exclude|include|resolution|reporter))$/;

/** Checkers, each with the name that a person would give its gate. The first that matches counts. */
export const CHECKERS: [name: string, command: RegExp][] = [
  ["doctest", /^cargo test(?= .*--doc\b)/],
  [
    "test",
    /^(pytest|py\.test|unittest|manage\.py test|jest|vitest|mocha|ava|tap|uvu|borp|jasmine|node(?= .*--test\b)|(go|cargo|cargo hack|cargo llvm-cov|deno|bun|dotnet|mix|swift|dart|flutter|bazel|bazelisk|rails|zig build|meson|hatch|cabal|stack) test|cargo (nextest|llvm-cov|tarpaulin)|gotestsum|ginkgo|rspec|phpunit|pest|ctest|bats)(?= |$)/,
  ],
  ["e2e", /^(playwright test|cypress run)(?= |$)/],
  [
    "typecheck",
    /^(tsc|tsgo|vue-tsc|svelte-check|tsd|flow|mypy|(based)?pyright|(ty|pyrefly|deno|astro|steep) check|phpstan|psalm|srb tc)(?= |$)/,
  ],
  [
    "format",
    /^(prettier|oxfmt|dprint|biome format|black|isort|ruff format|(cargo|go|deno|zig|terraform|taplo) fmt|rustfmt|gofmt|gofumpt|goimports|(dotnet|mix|dart) format|clang-format|php-cs-fixer|pint|shfmt)(?= |$)/,
  ],
  ["clippy", /^cargo clippy(?= |$)/],
  ["vet", /^go vet(?= |$)/],
  [
    "lint",
    /^(eslint|oxlint|xo|standard|stylelint|biome (ci|check|lint)|knip|publint|ruff|flake8|pylint|golangci-lint|staticcheck|revive|rubocop|standardrb|phpcs|swiftlint|deno lint|mix credo|(dart|flutter) analyze)(?= |$)/,
  ],
  ["pre-commit", /^(pre-commit|prek) run(?= |$)/],
  ["shellcheck", /^shellcheck(?= |$)/],
  ["spelling", /^(typos|codespell|cspell)(?= |$)/],
  ["lockfile", /^((poetry check|uv lock --(check|locked))|go mod (verify|tidy(?= -diff)))(?= |$)/],
  ["docs", /^(cargo doc|(mkdocs|mdbook|vitepress) build|sphinx-build|typedoc)(?= |$)/],
  ["coverage", /^coverage report(?= .*--fail-under)/],
  ["package", /^twine check(?= |$)/],
  [
    "build",
    /^((go|cargo|dotnet|swift|zig|bazel|vite|next|uv|poetry|hatch|cabal|stack) build|cargo (hack )?check|cmake --build|meson compile|mix compile|ninja|build|tsup|tsdown|unbuild|rollup|webpack)(?= |$)/,
  ],
  ["configure", /^(cmake(?! -E| --install)|meson setup|configure)(?= |$)/],
];

/** Checkers that read what the check before them wrote. */
export const FOLLOWER =
  /^(coverage report|twine check|cmake --build|meson (compile|test)|ctest|ninja)|--no-build\b/;

/** Builds whose output no later check counts on, or that later checks make again by themselves. */
export const SELF_CONTAINED_BUILD =
  /^(cargo|go|mvnw?|gradlew?|dotnet|build|twine|mkdocs|sphinx-build|(uv|poetry|hatch) build)( |$)/;

/** Checkers that read source code and their own settings, and no prose unless told to. */
export const CODE_ONLY = /^(test|doctest|typecheck|clippy|vet|lint|shellcheck|lockfile|coverage)$/;
export const CODE_ONLY_PROGRAM =
  /^(cargo|go|gofmt|rustfmt|black|isort|tsup|tsdown|unbuild|rollup|mvnw?|gradlew?|dotnet)( |$)/;

/** A formatter rewrites files unless it has a flag like these. */
export const ONLY_LOOKS =
  / (--(check|diff|list-different|dry-run|verify-no-changes|test|set-exit-if-changed)\S*|-check|check|-[cld])( |$)/;
export const REWRITES = / --(fix|write|apply|autocorrect|update-?[sS]napshots?)(?![\w=-])/;
export const NEVER_ENDS = / --watch(All)?(?![\w=-])|^(nx watch|vitest (watch|dev))/;

export const INERT =
  /^(echo|printf|true|:|exit|set|unset|shift|read|local|trap|shopt|umask|ulimit|pushd|popd|cd|export|source|\.|ls|cat|pwd|which|test|\[\[?|mkdir|rm|rimraf|cp|mv|ln|touch|chmod|sleep|printenv|df|du|tar|unzip|git (?!diff|status|push))( |$)|^git (?!diff|status|push)| (--version|--help|version|-V)$|^(node|npm|pnpm|yarn|ruby|php) -v$|^$/;
export const SETS_UP =
  /^(sudo|apt|apt-get|apk|brew|choco|curl|wget|rustup|corepack|nvm|conda|mamba|gem|pip[\d.]*|venv|virtualenv|nx-cloud|sccache|codecov|coveralls|(deno )?coverage|proofhouse|gh \w+ download|yarn$|bundle$)( |$)|^[\w.-]+( -\S+)* (install|i|ci|add|sync|pip|venv|python|get|fetch|restore|config|cache|store|env|self|update|upgrade|link|ls|list|mod download|deps\.get|pub get|install-deps)( |$)/;
export const SHIPS =
  /^(git push|gh(?! \w+ download)|aws|gcloud|vercel|netlify|semantic-release|goreleaser release)( |$)|^[\w.-]+( -\S+)* (publish|deploy|upload|push)( |$)/;
export const ASKS_THE_NETWORK =
  /^([\w-]+ (audit|deny|outdated)|pip-audit|govulncheck|bundler?-audit|lychee)( |$)/;
export const COMPARES_WITH_COMMIT = /^git (-\S+ )*(diff|status)|\$\(git (diff|status)/;

/** In the name of a script, target, step or job. */
export const NAMES_A_CHECK =
  /(?<![a-z])(test|spec\b|lint|build|compile|(type)?check|verify|validat|e2e|vet\b|clippy|typ(es|ing)|cover|ci\b)|(test|lint|check)s?(?![a-z])/i;
export const NAMES_SHIPPING = /deploy|release|publish|upload|\bpush\b/i;
export const NAMES_SETTING_UP =
  /(?<![a-z])(install|init$|help$|set[ -]?up|bootstrap|prepare|download|clean$|start|serve$|dev$|watch|migrat|seed|print|show|dump)/i;
/** A step that is named for what it shows or makes, whichever program it uses for that. */
export const TITLE_OF_PRINTING = /^(print|show|dump|display)\b/i;
export const TITLE_OF_PREPARING = /^(install|set|generate|prepare|download|configure|create)/i;
export const NAMES_MEASURING = /bench|fuzz|miri|valgrind|saniti[sz]er|\b[atm]san\b/i;
