name: CI

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  all:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          # The package's tests clone this checkout.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: .ci/run
        env:
          CHROMIUM: /usr/bin/google-chrome

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: npm ci
      - run: npm run typecheck
      - name: Serve, and try the service from end to end
        env:
          PROOFHOUSE_ADMIN_TOKEN: ph_root_only_for_this_job_and_its_loopback_port
          PROOFHOUSE_STATE: ${{ runner.temp }}/state
        run: |
          node dist/proofhouse.cjs serve &
          trap 'kill $!' EXIT
          curl --fail --silent --retry 30 --retry-delay 1 --retry-all-errors http://127.0.0.1:8787/healthz
          PROOFHOUSE_TOKEN=$PROOFHOUSE_ADMIN_TOKEN node dist/proofhouse.cjs selftest --url http://127.0.0.1:8787
      # The tests' gates are written for a POSIX shell.
      - if: runner.os == 'macOS'
        run: npm test
