import type * as z from "zod";

/** Secrets that their issuers gave a recognisable shape. */
const ISSUED: [name: string, shape: RegExp][] = [
  ["a private key", /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/],
  ["an AWS access key", /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/],
  ["a GitHub token", /\b(?:gh[pousr]_[A-Za-z0-9]{20}|github_pat_\w{20})/],
  ["a GitLab token", /\bgl(?:pat|dt|rt|ptt)-[\w-]{20}/],
  ["a Slack token", /\bxox[abeprs]-\d[\w-]{9}|hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{16}/],
  ["a Stripe key", /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16}/],
  ["a model provider's key", /(?<![\w-])sk-[\w-]{0,16}?(?:[A-Za-z0-9]{20}|api\d\d-[\w-]{20})/],
  ["a model provider's key", /\bsk-(?:proj|svcacct|admin)-[\w-]{20}/],
  ["a Google key", /\bAIza[\w-]{35}/],
  ["a SendGrid key", /\bSG\.[\w-]{22}\.[\w-]{20}/],
  ["a registry token", /\b(?:(?:npm|hf)_[A-Za-z0-9]{30}|pypi-AgE[\w-]{20})/],
  ["a Proofhouse token", /\bph_[0-9a-f]{32}/],
  ["a signed token (JWT)", /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8}/],
];

const URL_PASSWORD = /:\/\/[^\s:/@]{0,100}:([^\s/@]{1,200})@/g;
const AUTHORIZATION = /\b(?:Bearer|Basic) ([\w+/=.~-]{16,200})/g;
const ASSIGNMENT =
  /(?:password|passwd|passphrase|secret|token|(?:api|access|account|secret)[ _-]?key)["'`]?(?: ?[:=] ?| is )["'`]?([^\s"'`,;]{7,200})/gi;
/** As a shell or a connection string spells it. Here even a plain word is the password. */
const PASSWORD_SETTING = /(?:password|passwd|passphrase)=["']?([a-z\d]{6,200})(?![^\s"'`,;&])/gi;

/** What a note writes where a secret would go: `$TOKEN`, `<key>`, `****`, `password`. */
const PLACEHOLDER = /^[$<{[%]|^(?:\*+|x+|\.+|pass|password|pwd|secret|token|undefined|required)$/i;
/** Code, a name or an address: `env.TOKEN_2`, `read(key)`, `API_KEY_V2`, `vault/ci/key2`. */
const REFERENCE = /[()[\]]|:\/\/|^[A-Z]+(?:_[A-Z\d]+)+$|^[a-z_~.-]*(?:[./][A-Za-z_][\w-]*)+$/;
/** The names of algorithms, formats and tools, which have the very shape of a weak password. */
const TECHNICAL_NAME =
  /^(?:base\d\d(?:url)?|sha\d+|argon2(?:id?|d)?|pbkdf2|oauthv?2|1password|[ehr]s\d{3}|aes\d+|ed25519|secp\d+[kr]1|uuid\d)$/i;
/** A word, a number, or a short name with a number in it: `managed`, `256`, `k8s`, `ec2`, `2fa`. */
const PLAIN_PART = /^(?:[a-z]+|\d{1,4}|[a-z]{1,4}\d{1,2}[a-z]?|[a-z]\d{3}|\d{1,4}[a-z]{1,3})$/i;

/** Why the text seems to hold a secret, as a noun phrase that never repeats it; or nothing. */
export function credentialIn(text: string): string | undefined {
  const issued = ISSUED.find(([, shape]) => shape.test(text));
  if (issued) return issued[0];

  const valuesOf = (pattern: RegExp): string[] =>
    Array.from(text.matchAll(pattern), (match) => match[1] as string)
      .map((value) => value.replace(/\.$/, ""))
      .filter((value) => !PLACEHOLDER.test(value));
  if (valuesOf(URL_PASSWORD).length > 0) return "a password in a URL";
  if (valuesOf(AUTHORIZATION).some(looksSecret)) return "an Authorization header's value";
  if (valuesOf(ASSIGNMENT).some(looksSecret)) return "a password or key";
  return valuesOf(PASSWORD_SETTING).length > 0 ? "a password" : undefined;
}

/** Notes about secrets are common and welcome, so a value counts only if it is not a word. */
function looksSecret(value: string): boolean {
  if (REFERENCE.test(value) || isDescription(value)) return false;
  return /\d/.test(value) && /[a-z]/i.test(value);
}

/** `k8s-managed`, `256-bit`, `per-v2-tenant`: plain parts that end in a word or a short name. */
function isDescription(value: string): boolean {
  const parts = value.split(/[-/]/);
  if (parts.some((part) => TECHNICAL_NAME.test(part))) return parts.every(isPlain);
  const last = parts.at(-1) ?? "";
  // A name may open with a digit (`1Password-managed`), or close with one (`Auth0-issued`).
  const isName = (part: string): boolean => /^(?:\d[a-z]+|[a-z]+\d)$/i.test(part);
  if (/^[a-z]{3,}$/.test(last)) return parts.every((part) => isPlain(part) || isName(part));
  return /^[a-z]\d{1,2}[a-z]?$/i.test(last) && parts.every(isPlain);
}

function isPlain(part: string): boolean {
  return PLAIN_PART.test(part) || TECHNICAL_NAME.test(part);
}

export function refuseCredentials(text: string, context: z.RefinementCtx): void {
  const credential = credentialIn(text);
  if (credential) context.addIssue(credentialRefusal(credential));
}

export function credentialRefusal(credential: string): string {
  return `Looks like a credential (${credential}): say where the secret is kept, not what it is`;
}
