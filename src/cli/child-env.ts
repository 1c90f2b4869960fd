const CREDENTIAL = /^(PROOFHOUSE_\w*(TOKEN|KEY)|ACTIONS_ID_TOKEN_REQUEST_TOKEN)$/i;

/** This process's environment, for a program that must not speak to the service as we do. */
export function envWithoutCredentials(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !CREDENTIAL.test(name)));
}

const REPOSITORY =
  /^GIT_(DIR|(IMPLICIT_)?WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)$/;

/**
 * This process's environment, less the variables that git sets for a hook. They would aim a git
 * that runs in a submodule, or in a test's own repository, at the hook's repository and index.
 */
export function envWithoutRepository(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY.test(name)));
}
