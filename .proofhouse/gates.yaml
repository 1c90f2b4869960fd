version: 1

gates:
  - id: lint
    summary: Formatting and lint rules hold
    runs: npm run lint
    always: true
  - id: typecheck
    summary: The core, the Worker and the CLI each compile against their own runtime
    runs: npm run typecheck
  - id: test
    summary: The tests pass, on workerd and real git repositories
    runs: npm test
    requires: [typecheck]
  - id: conformance
    summary: What we take and emit fits the contracts in ../shared
    runs: npm run test:conformance
    requires: [typecheck]
  - id: deployable
    summary: The Worker bundles for Cloudflare
    runs: npm run deploy -- --dry-run
  - id: faults
    summary: Nothing acknowledged is lost to kill -9
    runs: npm run test:faults
    on-demand: true

classes:
  - id: product
    paths: ["src/**", "migrations/**", "schemas/**"]
    gates: [test, conformance, deployable]
  - id: tests
    paths: ["test/**"]
    gates: [test, conformance]
  - id: benchmarks
    paths: ["bench/**"]
    gates: [typecheck]
  # Tests run the README's commands.
  - id: readme
    paths: [README.md]
    gates: [test]
  - id: docs
    paths: ["docs/**", CHANGELOG.md, CONTRIBUTING.md, SECURITY.md]
    gates: []
  - id: tooling
    paths: [".ci/**", "scripts/**", "package*.json", "tsconfig*.json", "*.config.ts", wrangler.toml]
    gates: full
