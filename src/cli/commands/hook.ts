import { Command } from "@commander-js/extra-typings";
import { postToolUse } from "../hooks/post-tool-use.ts";
import { runHook } from "../hooks/run-hook.ts";
import { sessionStart } from "../hooks/session-start.ts";
import { stop } from "../hooks/stop.ts";
import { userPromptSubmit } from "../hooks/user-prompt-submit.ts";

const HELP = `
\`proofhouse init\` installs these for Claude Code, Codex and Cursor. Each reads the agent's JSON on
stdin and answers in JSON. One that cannot do its job tells the person and exits 0, or 1 for wrong
usage: never 2, which an agent takes for a block.

Examples:
  $ proofhouse hook session-start <<< '{"session_id": "s1"}'
  $ proofhouse hook user-prompt-submit <<< '{"session_id": "s1", "prompt": "Round refunds"}'
  $ proofhouse hook post-tool-use <<< '{"tool_input": {"file_path": "M001-VERIFICATION.md"}}'
  $ proofhouse hook stop <<< '{"session_id": "s1"}'`;

const hook = new Command("hook")
  .summary("answer a coding agent's hooks")
  .addHelpText("afterAll", HELP);

hook
  .command("session-start")
  .summary("give the rows that hold everywhere, and start the conversation's task")
  .action(() => runHook("session-start", sessionStart));

hook
  .command("user-prompt-submit")
  .summary("give the rows that bear on a prompt, and name the task after the first")
  .action(() => runHook("user-prompt-submit", userPromptSubmit));

hook
  .command("post-tool-use")
  .summary("give a file's rows when it is first touched, and lint an artefact that was written")
  .action(() => runHook("post-tool-use", postToolUse));

hook
  .command("stop")
  .summary("send the agent back to the gates that it can still settle")
  .action(() => runHook("stop", stop));

export default hook;
