const CREDENTIAL = /^(PROOFHOUSE_\w*(TOKEN|KEY)|ACTIONS_ID_TOKEN_REQUEST_TOKEN)$/i;

/** This process's environment, for a program that must not speak to the service as we do. */
export function envWithoutCredentials(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !CREDENTIAL.test(name)));
}
