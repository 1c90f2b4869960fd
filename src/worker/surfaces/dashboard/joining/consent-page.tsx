import type { AuthRequest, OAuthHelpers } from "@cloudflare/workers-oauth-provider";
import type { Context } from "hono";
import { grantableRoles } from "../../../../core/actor.ts";
import { randomHex } from "../../../../core/digest.ts";
import { Problem } from "../../../../core/problem.ts";
import { repoFor } from "../../../platform/access/authorize.ts";
import { type Caller, mayGrant } from "../../../platform/access/caller.ts";
import type { HonoEnv } from "../../http/hono-env.ts";
import { loadOauth } from "../../mcp/oauth-routes.ts";
import type { Fields } from "../fields.ts";
import { reposOf } from "../home.tsx";
import { callsOf } from "../serve-page.tsx";
import { signedIn } from "../session.ts";
import { Heading } from "../ui/blocks.tsx";
import { Form, Select } from "../ui/forms.tsx";
import { clipped } from "../ui/text.tsx";
import type { Page } from "../visit.ts";

const MAX_CLIENT_NAME = 60;

/** Where a person lets an MCP client into one repository. */
export function consentPage(c: Context<HonoEnv>): Page {
  async function asked(): Promise<{ oauth: OAuthHelpers; request: AuthRequest; client: string }> {
    const { readAuthorization } = await loadOauth(c);
    const { oauth, request } = await readAuthorization(c.env, c.req.url);
    const { clientName } = await oauth.describeConsent(request);
    return { oauth, request, client: clipped(clientName.replace(/\p{C}/gu, " "), MAX_CLIENT_NAME) };
  }

  return {
    actions: {
      async allow(_, fields) {
        const { oauth, request, client } = await asked();
        const { id, subject } = await grant(c, client, fields);
        const { redirectTo } = await oauth.completeAuthorization({
          request,
          userId: id,
          metadata: {},
          scope: [],
          props: { subject },
        });
        return { next: redirectTo };
      },

      async deny() {
        const { denialUrl } = await loadOauth(c);
        return { next: denialUrl((await asked()).request) };
      },
    },

    async view({ actor }) {
      const { oauth, request, client } = await asked();
      const { redirectHost, redirectIsLoopback } = await oauth.describeConsent(request);
      const caller = c.get("caller") as Caller;
      const roles = caller.user ? ["agent", "reader"] : grantableRoles(actor);
      const body = (
        <>
          <Heading title={`Let “${client}” use a repository?`} />
          <p class="lede">
            It chose that name itself. Access goes to <strong>{redirectHost}</strong>
            {redirectIsLoopback && ", which is a program on your computer"}. Go on only if you have
            just asked it to connect.
          </p>
          <div class="card padded">
            <Form action="allow" submit="Allow" tone="primary">
              <div class="fields">
                <Select name="repo" label="Repository" options={await allSlugs(c, caller)} />
                {mayGrant(caller) && <Select name="role" label="Role" options={roles} />}
              </div>
            </Form>
          </div>
          <Form action="deny" submit="Deny" />
        </>
      );
      return { title: "Connect", body };
    },
  };
}

async function allSlugs(c: Context<HonoEnv>, caller: Caller, cursor?: string): Promise<string[]> {
  const { items, next_cursor } = await reposOf(c, caller, cursor);
  const rest = next_cursor ? await allSlugs(c, caller, next_cursor) : [];
  return [...items.map(({ repo }) => repo), ...rest];
}

/** The token that the client will act as. It is listed, and revoked, like any other. */
async function grant(
  c: Context<HonoEnv>,
  client: string,
  { repo = "", role }: Fields,
): Promise<{ id: string; subject: string }> {
  const caller = await signedIn(c, repo);
  const { slug } = await repoFor(c.env, caller, repo);
  if (mayGrant(caller)) {
    // No token has this hash, so the grant can be used only through OAuth.
    const body = { name: client, role: role as "agent", hash: randomHex(32) };
    const { id } = await callsOf(c, caller, slug).grantToken({ body });
    return { id, subject: body.hash };
  }
  // A session that an agent's token began can lend that token, but not make another.
  const { actor, subject } = caller;
  if (subject && actor.role !== "ci") return { id: actor.id, subject };
  throw Problem.forbidden("grant-refused", "A ci token cannot be given to an MCP client.");
}
