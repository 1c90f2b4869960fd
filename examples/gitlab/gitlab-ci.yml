# Copy into .gitlab-ci.yml, and set these CI/CD variables:
#   PROOFHOUSE_URL      the service
#   PROOFHOUSE_TOKEN    masked; from `proofhouse token create --role ci`
#   PROOFHOUSE_PACKAGE  where npm finds Proofhouse: a git URL, or the URL of a tarball from `npm pack`
gates:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    # In a folder of its own, since npm cannot build a package from git in a global install.
    - tools=$(mktemp -d) && echo '{}' > "$tools/package.json"
    - (cd "$tools" && npm install --omit=optional "$PROOFHOUSE_PACKAGE")
    - export PATH="$tools/node_modules/.bin:$PATH"
    - npm ci
    - proofhouse gates run
    - proofhouse gates check --strict --trust ci
    # Moves the trusted tip, which later changes are measured from.
    - if [ "$CI_COMMIT_BRANCH" = "$CI_DEFAULT_BRANCH" ]; then proofhouse push; fi
