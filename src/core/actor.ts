export const TOKEN_ROLES = ["maintainer", "agent", "ci", "reader"] as const;
export type TokenRole = (typeof TOKEN_ROLES)[number];
export type Role = "root" | TokenRole;

/** Who did something: a token, the root secret, or a forge that signed a delivery (as `ci`). */
export interface Actor {
  id: string;
  name: string;
  role: Role;
  /** Set for a CI job that came with an OIDC token, which vouches for this much and no more. */
  job?: { commit: string; branch?: string; pullRequest: boolean };
}

/** The service itself, for what it decides unasked, such as a lease running out. */
export const SERVICE: Actor = { id: "service", name: "proofhouse", role: "root" };

export function isMaintainer(actor: Actor): boolean {
  return actor.role === "root" || actor.role === "maintainer";
}

/** Whether the team takes this actor's word, as it never takes an agent's. */
export function isTrusted(actor: Actor): boolean {
  return isMaintainer(actor) || actor.role === "ci";
}

/** The roles that someone may give to their own agent, the highest first. */
export function grantableRoles(actor: Actor): ("agent" | "reader")[] {
  return isMaintainer(actor) || actor.role === "agent" ? ["agent", "reader"] : ["reader"];
}
