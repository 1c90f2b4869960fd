# Copy to .github/workflows/. Replace OWNER with the account that holds your copy of Proofhouse,
# set the variable PROOFHOUSE_URL, and tell the service which repository's jobs to believe:
#   proofhouse settings "$(gh api 'repos/{owner}/{repo}' --jq '{oidc: {repository_id: .id}}')"
name: Gates

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read
  id-token: write

jobs:
  gates:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci

      - name: Run the gates that this change needs
        uses: OWNER/proofhouse@main
        with:
          url: ${{ vars.PROOFHOUSE_URL }}

      - name: Judge the commit
        if: ${{ !cancelled() }}
        uses: OWNER/proofhouse@main
        with:
          url: ${{ vars.PROOFHOUSE_URL }}
          command: check
