import { Command } from "@commander-js/extra-typings";
import { addCommand } from "../learnings/add.ts";
import { auditCommand, statsCommand } from "../learnings/audit.ts";
import { briefCommand } from "../learnings/brief.ts";
import { changeCommands } from "../learnings/change.ts";
import { exportCommand } from "../learnings/export.ts";
import { importCommand } from "../learnings/import.ts";
import { listCommand, searchCommand, showCommand } from "../learnings/list.ts";
import { examples } from "../learnings/options.ts";
import { screenCommand } from "../learnings/screen.ts";

const learn = new Command("learn")
  .summary("record what the team knows, and replay it")
  .addHelpText(
    "after",
    examples('add "Use pnpm" --kind convention', "brief", "import --rules --dry-run"),
  );

for (const command of [
  addCommand,
  briefCommand,
  listCommand,
  searchCommand,
  showCommand,
  ...changeCommands,
  screenCommand,
  importCommand,
  exportCommand,
  statsCommand,
  auditCommand,
]) {
  learn.addCommand(command);
}

export default learn;
