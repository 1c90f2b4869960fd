import { Command } from "@commander-js/extra-typings";
import { MAX_RESTORE_BYTES, MAX_RESTORE_ITEMS } from "../../api/backup.ts";
import type { Client } from "../../client/client.ts";
import type { BackupItem } from "../../core/backup/items.ts";
import type { GitObject } from "../../core/git/object.ts";
import { MIB } from "../../core/limits.ts";
import { Problem } from "../../core/problem.ts";
import { plural, toBytes } from "../../core/text.ts";
import { asLine, readBackup } from "../backup/backup-file.ts";
import { jsonOption } from "../options.ts";
import { progress, show } from "../output.ts";
import { Session } from "../session.ts";

const BATCH_CHARACTERS = 2 * MIB;

const HELP = `
The repository must have no record yet; the root token also registers it. A restore that was cut
short can be run again.

Example:
  $ PROOFHOUSE_REPO=acme/shop proofhouse restore ~/backups/shop.jsonl.gz`;

export default new Command("restore")
  .summary("load a backup into an empty repository")
  .argument("<file>", "as `proofhouse backup` wrote it")
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async (file, options) => {
    const { client, repo } = await Session.open();
    // Half a log could show a pass without the failure that followed it, so check it all first.
    let total = 0;
    let events = 0;
    for await (const { kind } of readBackup(file)) {
      if (kind === "event") events++;
      progress(`Checking item ${++total}`);
    }

    if ((await client.whoAmI()).role === "root") await client.registerRepo();
    // Asked here, since a repository that is half restored answers nothing else.
    const held = (await client.restore({ body: new Uint8Array() })).log.seq;
    if (held > events) {
      const detail = `${repo} already has ${plural(held, "event")}, more than the backup's ${events}, and a restore takes none away. Restore into an empty repository.`;
      throw Problem.conflict("not-empty", detail);
    }
    const oversized = await send(client, readBackup(file), total);
    const restored = await client.restore({ query: { last: true }, body: new Uint8Array() });
    await client.upload(oversized);
    progress("");
    show(options, restored, ({ log }) => [
      `Restored ${plural(log.seq, "event")} to ${repo}.`,
      "A backup holds no token or secret: make tokens, and set webhook, forge and model secrets.",
      "Then `proofhouse run resume` any run that failed for want of them.",
    ]);
  });

/** Gives the objects that are too large for a restore request. */
async function send(
  client: Client,
  items: AsyncIterable<BackupItem>,
  total: number,
): Promise<GitObject[]> {
  const oversized: GitObject[] = [];
  let batch = "";
  let inBatch = 0;
  let sent = 0;
  async function flush(): Promise<void> {
    await client.restore({ body: toBytes(batch) });
    sent += inBatch;
    batch = "";
    inBatch = 0;
    progress(`Restored ${sent} of ${total} items`);
  }

  for await (const item of items) {
    const line = asLine(item);
    if (item.kind === "object" && line.length > MAX_RESTORE_BYTES) {
      oversized.push({ id: item.id, type: item.type, data: Buffer.from(item.base64, "base64") });
      continue;
    }
    if (inBatch === MAX_RESTORE_ITEMS || batch.length + line.length > BATCH_CHARACTERS) {
      await flush();
    }
    batch += line;
    inBatch++;
  }
  await flush();
  return oversized;
}
