// `npm run demo [-- --keep]`: the five checks on a temporary clone of this repository, through the
// real CLI and service. It fails if anything that it says turns out not to be so.

import { once } from "node:events";
import { join } from "node:path";
import { parseArgs } from "node:util";
import makeScratch from "../../test/support/setup-scratch.ts";

const { values } = parseArgs({ options: { keep: { type: "boolean" } } });

// Before the imports below, which put their folders in it.
process.on("exit", makeScratch());
const { Service } = await import("../../test/support/service.ts");
const { REPO, Stage } = await import("./stage.ts");
const story = await import("./story.ts");

const service = await Service.start();
const interrupted = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
try {
  await Promise.race([tell(), interrupted]);
} finally {
  await service.kill();
}
process.exit();

async function tell(): Promise<void> {
  const stage = new Stage(service, join(import.meta.dirname, "../.."));
  const { setUp, research, artefacts, ledger, review, gates, restart } = story;
  for (const chapter of [setUp, research, artefacts, ledger, review, gates, restart]) {
    await chapter(stage);
  }
  if (!values.keep) {
    return stage.say("`npm run demo -- --keep` leaves this running, with its dashboard.");
  }
  stage.say(`The dashboard is at ${service.url}/r/${REPO} until you press Ctrl-C.`);
  stage.say(`Sign in with ${stage.tokens.get("maintainer")}`);
  await interrupted;
}
