import { Command, Option } from "@commander-js/extra-typings";
import { TOKEN_ROLES } from "../../core/actor.ts";
import { INVITED_ROLES } from "../../core/joining.ts";
import { jsonOption } from "../options.ts";
import { show, table, warn } from "../output.ts";
import { allPages } from "../paging.ts";
import { Session } from "../session.ts";

const HELP = `
Roles:
  maintainer  tokens, settings, approvals, import and restore, and all that an agent may
  agent       tasks, checks, runs and learnings; its gate runs count as local
  ci          uploads and judges; what it reports counts as ci
  reader      reads

Examples:
  $ export PROOFHOUSE_TOKEN=$(proofhouse token create --role agent --name laptop)
  $ proofhouse token invite ada --role maintainer
  $ proofhouse token list
  $ proofhouse token revoke tok_5f3a9c01d2e4b876`;

const token = new Command("token")
  .summary("make, list and revoke tokens, and invite people")
  .addHelpText("afterAll", HELP);

token
  .command("create")
  .summary("make a token and print it, this once")
  .addOption(
    new Option("--role <role>", "what it may do").choices(TOKEN_ROLES).default("agent" as const),
  )
  .option("--name <name>", "who or what holds it (default: the role)")
  .addOption(jsonOption)
  .action(async ({ role, name = role, ...options }) => {
    const { client } = await Session.open();
    const created = await client.createToken({ body: { role, name } });
    if (!options.json) warn(`Made ${role} token ${created.id}. It is not shown again.`);
    show(options, created, ({ token }) => token);
  });

token
  .command("invite")
  .summary("make a link with which one person joins, once")
  .argument("<name>", "the person")
  .addOption(
    new Option("--role <role>", "what they may do")
      .choices(INVITED_ROLES)
      .default("agent" as const),
  )
  .addOption(jsonOption)
  .action(async (name, { role, ...options }) => {
    const { client } = await Session.open();
    const invitation = await client.createInvitation({ body: { role, name } });
    if (!options.json)
      warn(`It works once, within a week. To withdraw it, revoke ${invitation.id}.`);
    show(options, invitation, ({ url }) => url);
  });

token
  .command("list")
  .summary("list the repository's tokens")
  .addOption(jsonOption)
  .action(async (options) => {
    const { client } = await Session.open();
    const tokens = await allPages((cursor) => client.listTokens({ query: { cursor } }));
    show(options, tokens, ({ items }) =>
      items.length === 0
        ? "No tokens yet. `proofhouse token create` makes one."
        : table(
            items.map(({ id, role, name, created_at, revoked_at }) => [
              id,
              role,
              name,
              revoked_at ? `revoked ${revoked_at}` : `made ${created_at}`,
            ]),
          ),
    );
  });

token
  .command("revoke")
  .summary("revoke a token, within 5 seconds everywhere")
  .argument("<id>", "as `token list` shows it")
  .addOption(jsonOption)
  .action(async (id, options) => {
    const { client } = await Session.open();
    const revoked = await client.revokeToken({ params: { id } });
    show(options, revoked, ({ role, name }) => `Revoked the ${role} token "${name}".`);
  });

export default token;
