import { Command, Option } from "@commander-js/extra-typings";
import { promptFor } from "../../core/artefacts/prompt/prompt.ts";
import { annotate } from "../actions/annotations.ts";
import { annotationsOf, checkFile, renderVerdict } from "../artefacts/check-file.ts";
import { Project } from "../artefacts/project.ts";
import { exitUnless, usageError } from "../exit.ts";
import { jsonOption } from "../options.ts";
import { print, printJson, show, table } from "../output.ts";

const HELP = `
Works offline, with the built-in schemas and those in .proofhouse/schemas.

Examples:
  $ proofhouse output-lint list --text
  $ proofhouse output-lint prompt --schema verification
  $ proofhouse output-lint check --file M001-VERIFICATION.md --enforce --text
  $ cat draft.md | proofhouse output-lint check --file - --schema plan`;

const SCHEMA = "a schema's name, or a JSON or YAML file that holds one";

const list = new Command("list")
  .summary("list the schemas, as a JSON array")
  .option("--text", "print a table")
  .addOption(jsonOption)
  .action(async (options) => {
    const items = (await Project.open(".")).catalog.summaries();
    const rows = items.map((it) => [it.name, it.files.join(" "), it.description ?? ""]);
    if (options.json) printJson({ items, next_cursor: null });
    else if (options.text) print(table(rows).join("\n"));
    else printJson(items);
  });

const prompt = new Command("prompt")
  .summary("print a schema's rules as Markdown, for the agent that will write the file")
  .requiredOption("-s, --schema <schema>", SCHEMA)
  .action(async (options) => {
    const project = await Project.open(".");
    print(promptFor(await project.schema(options.schema)).trimEnd());
  });

const check = new Command("check")
  .summary("check one file, and print the verdict as JSON")
  .requiredOption("-f, --file <file>", "the file, or - for stdin")
  .option("-s, --schema <schema>", `${SCHEMA} (default: by the path, or its ending)`)
  .option("--enforce", "exit 1 if there are violations")
  .option("--text", "print for people")
  .addOption(new Option("--json", "print the API's document (the default)").conflicts("text"))
  .addOption(new Option("--format <format>").choices(["json", "text"]).hideHelp())
  .action(async ({ file, schema: wanted, enforce, text, format }) => {
    const project = await Project.open(file, ".");
    const schema =
      wanted === undefined
        ? project.catalog.suggestedFor(project.pathOf(file))
        : await project.schema(wanted);
    if (!schema) {
      const subject = file === "-" ? "stdin" : file;
      throw usageError(`No schema claims ${subject}: pass --schema. ${project.catalog.choices()}`);
    }
    const verdict = checkFile(file, schema);
    show({ json: !text && format !== "text" }, verdict, () => renderVerdict(file, verdict));
    if (!enforce) return;
    if (file !== "-") annotate(annotationsOf(project.pathOf(file), verdict));
    exitUnless(verdict.ok);
  });

export default new Command("output-lint")
  .summary("check a report, plan or summary against its schema")
  .addHelpText("afterAll", HELP)
  .addCommand(list)
  .addCommand(prompt)
  .addCommand(check);
