import type { Context } from "hono";
import type { HonoEnv } from "../http/hono-env.ts";
import { callsOf } from "./serve-page.tsx";
import { signedIn } from "./session.ts";
import { List, Row } from "./ui/blocks.tsx";
import { Layout } from "./ui/layout.tsx";
import { Empty } from "./ui/values.tsx";
import { pathOf, withQuery } from "./visit.ts";

/** A token's own repository, or for root the list of them. */
export async function home(c: Context<HonoEnv>): Promise<Response> {
  const caller = await signedIn(c);
  if (caller.repo) return c.redirect(pathOf(caller.repo));

  const query = { cursor: c.req.query("cursor") };
  const { items, next_cursor } = await callsOf(c, caller).listRepos({ query });
  const empty = <Empty command="proofhouse init">No repository is registered yet.</Empty>;
  return c.html(
    <Layout title="Repositories" actor={caller.actor} narrow>
      <h1>Repositories</h1>
      <List items={items} empty={empty}>
        {({ repo }) => <Row title={<a href={pathOf({ slug: repo })}>{repo}</a>} />}
      </List>
      {next_cursor && <a href={withQuery("/", { cursor: next_cursor })}>More</a>}
    </Layout>,
  );
}
