import type { Context } from "hono";
import type { Page } from "../../../api/paging.ts";
import type { Caller } from "../../platform/access/caller.ts";
import { reposOfUser } from "../../platform/registry/github-users.ts";
import type { HonoEnv } from "../http/hono-env.ts";
import { APP_PAGE } from "./github/app-page.tsx";
import { callsOf } from "./serve-page.tsx";
import { signedIn } from "./session.ts";
import { Heading, List, Row } from "./ui/blocks.tsx";
import { Layout } from "./ui/layout.tsx";
import { Empty } from "./ui/values.tsx";
import { pathOf, withQuery } from "./visit.ts";

/** A token's own repository, or the list of those that root or a GitHub user has. */
export async function home(c: Context<HonoEnv>): Promise<Response> {
  const caller = await signedIn(c);
  if (caller.repo) return c.redirect(pathOf(caller.repo));

  const { items, next_cursor } = await reposOf(c, caller, c.req.query("cursor"));
  const empty = caller.user ? (
    <Empty>You have access to no repository here.</Empty>
  ) : (
    <Empty command="proofhouse init">No repository is registered yet.</Empty>
  );
  return c.html(
    <Layout title="Repositories" actor={caller.actor} narrow>
      <Heading title="Repositories">
        {caller.user ? (
          <a href="/sign-in/github">Refresh from GitHub</a>
        ) : (
          <a href={APP_PAGE}>GitHub App</a>
        )}
      </Heading>
      <List items={items} empty={empty}>
        {({ repo }) => <Row title={<a href={pathOf({ slug: repo })}>{repo}</a>} />}
      </List>
      {next_cursor && <a href={withQuery("/", { cursor: next_cursor })}>More</a>}
    </Layout>,
  );
}

export async function reposOf(
  c: Context<HonoEnv>,
  caller: Caller,
  cursor?: string,
): Promise<Page<{ repo: string }>> {
  const slugs = caller.user
    ? await reposOfUser(c.env, caller.user)
    : caller.repo && [caller.repo.slug];
  if (slugs) return { items: slugs.map((repo) => ({ repo })), next_cursor: null };
  return callsOf(c, caller).listRepos({ query: { cursor } });
}
