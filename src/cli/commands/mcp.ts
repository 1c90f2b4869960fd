import { Command } from "@commander-js/extra-typings";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { toolServer } from "../../api/mcp/server.ts";
import { localHost } from "../mcp/host.ts";

const HELP = `
\`proofhouse init\` has Claude Code, Codex and Cursor start this themselves. It uses the agent token
that is saved for the checkout's repository, unless PROOFHOUSE_TOKEN is set. A tool that is given no
commit works on the working copy, and uploads what the service needs of it. The checkout is the one
in PROOFHOUSE_CHECKOUT, or else in the current folder.

Examples:
  $ claude mcp add proofhouse -- proofhouse mcp`;

export default new Command("mcp")
  .summary("serve the MCP tools over stdio, with the saved token")
  .addHelpText("after", HELP)
  .action(() => {
    // One server outlives many conversations, so it goes by the one that was prompted last.
    process.env.PROOFHOUSE_CONVERSATION = "";
    serveStdio(() => toolServer(localHost(process.env.PROOFHOUSE_CHECKOUT || undefined)));
  });
