import { type Context, Hono } from "hono";
import { newToken, sha256Hex } from "../../../../core/digest.ts";
import { Problem } from "../../../../core/problem.ts";
import { acceptInvitation, findInvitation } from "../../../platform/registry/tokens.ts";
import type { HonoEnv } from "../../http/hono-env.ts";
import { signIn } from "../session.ts";
import { Layout } from "../ui/layout.tsx";
import { Command } from "../ui/values.tsx";
import { pathOf } from "../visit.ts";

type Invitation = NonNullable<Awaited<ReturnType<typeof findInvitation>>>;

/** Only the form spends an invitation, since chat programs open the links that are sent in them. */
export const invitationRoutes = new Hono<HonoEnv>()
  .get("/join/:secret", async (c) => {
    const { slug, name, role, created_by } = await requireInvitation(c);
    return c.html(
      <Layout title="Join" narrow>
        <h1>Join {slug}</h1>
        <p class="lede">
          {created_by} has invited {name}, with the role {role}.
        </p>
        <form method="post">
          <button type="submit" class="primary">
            Join
          </button>
        </form>
      </Layout>,
    );
  })
  .post("/join/:secret", async (c) => {
    const { slug, ...actor } = await requireInvitation(c);
    const token = newToken();
    if (!(await acceptInvitation(c.env, c.req.param("secret"), sha256Hex(token)))) throw spent();
    await signIn(c, sha256Hex(token));
    return c.html(
      <Layout title="Joined" actor={actor} slug={slug} narrow>
        <h1>You have joined {slug}</h1>
        <p>
          Keep this in your password manager, to sign in again. It is not shown twice. Do not put it
          in a file or a shell, where an agent could read it.
        </p>
        <Command>{token}</Command>
        <p>Then, in your checkout, give your agents a token of their own:</p>
        <Command>{`proofhouse login --url ${new URL(c.req.url).origin}`}</Command>
        <p>
          <a href={pathOf({ slug })}>Go to the overview</a>
        </p>
      </Layout>,
    );
  });

async function requireInvitation(c: Context<HonoEnv>): Promise<Invitation> {
  const invitation = await findInvitation(c.env, c.req.param("secret") ?? "");
  if (invitation) return invitation;
  throw spent();
}

function spent(): Problem {
  const detail =
    "That invitation was used, withdrawn or has expired. Ask a maintainer for another.";
  return Problem.notFound("invitation-spent", detail);
}
