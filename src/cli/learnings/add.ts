import { Command, Option } from "@commander-js/extra-typings";
import type { Addition } from "../../core/learnings/learning.ts";
import { CONFIDENCES, KINDS } from "../../core/learnings/row.ts";
import { SortedPaths } from "../../core/learnings/work-area.ts";
import { currentTask } from "../current-task.ts";
import { exitUnless } from "../exit.ts";
import type { Git } from "../git/git.ts";
import { forgetScopes } from "../hooks/scoped-files.ts";
import { jsonOption } from "../options.ts";
import { show, warn } from "../output.ts";
import { Session } from "../session.ts";
import { readCitation } from "./cite.ts";
import { snapshotAt } from "./options.ts";
import { learningLines } from "./render.ts";

const HELP = `
Examples:
  $ proofhouse learn add "Tokens are read through KeychainStore" --kind fact \\
      --scope src/auth --cite src/auth/session.ts:14
  $ proofhouse learn add "Use pnpm" --kind convention --supersedes lrn_5f3a9c01d2e4b876`;

export const addCommand = new Command("add")
  .summary("record a fact, a convention or a rejected review suggestion")
  .argument("<statement>", "one line")
  .addOption(new Option("--kind <kind>").choices(KINDS).makeOptionMandatory())
  .option("--scope <glob>", "a folder or glob from the repository's root (default: global)")
  .option("--why <text>", "the cause behind it")
  .addOption(new Option("--confidence <level>", "medium unless given").choices(CONFIDENCES))
  .option(
    "--cite <file:line>",
    "a line, or FIRST-LAST, that shows it; may be repeated",
    (place, places: string[] = []) => [...places, place],
  )
  .option("--supersedes <id>", "the row that it replaces")
  .option("--gate <id>", "the gate whose failure in this task taught it")
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async (statement, { kind, scope, why, confidence, cite, supersedes, gate, json }) => {
    const session = await Session.open();
    const citations = cite?.map((place) => readCitation(session.git, place));
    const at = citations ? await snapshotAt(session) : {};
    const source_task = await currentTask(session);
    const fields = { kind, statement, scope, confidence, diagnosis: why, source_task };
    const addition = await session.client.addLearning({
      query: { similar: true },
      body: { ...fields, citations, supersedes, gate, ...at },
    });
    if (session.checkout) forgetScopes(session.checkout);

    show({ json }, addition, ({ similar = [] }) => [
      outcomeOf(addition),
      ...(similar.length > 0 ? ["", "These read alike. If one is now wrong, retract it:"] : []),
      ...similar.flatMap(learningLines),
    ]);
    if (scope && session.checkout && !(await coversAFile(session.checkout, scope))) {
      warn("The scope covers no file here. Scopes start at the repository's root, and keep case.");
    }
    const { existing = "active" } = addition;
    exitUnless(existing === "active" || existing === "proposed");
  });

function outcomeOf({ id, status, existing = "active", approved }: Addition): string {
  const awaits = `It is replayed once a maintainer runs \`proofhouse learn approve ${id}\`.`;
  if (status === "added") return `Added ${id}.`;
  if (status === "proposed") return `Proposed ${id}. ${awaits}`;
  return {
    active: `Already recorded as ${id}${approved ? "" : ", which no maintainer has approved for reviewers"}.`,
    proposed: `Already proposed as ${id}. ${awaits}`,
    retracted: `Not added: ${id} said this and was retracted. A maintainer can restore it.`,
    superseded: `Not added: ${id} said this and was superseded. See \`proofhouse learn show ${id}\`.`,
    redacted: `Not added: ${id} said this and was redacted.`,
  }[existing];
}

async function coversAFile(git: Git, scope: string): Promise<boolean> {
  return new SortedPaths(await git.files()).meet(scope);
}
