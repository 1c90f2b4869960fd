import { artefactOperations } from "../artefacts.ts";
import { idField } from "./fields.ts";
import { defineTool } from "./tool.ts";

const { checkArtefact, getArtefactPrompt } = artefactOperations;

export const artefactTools = {
  get_artefact_rules: defineTool(
    { schema: idField.optional().describe("A built-in schema's name") },
    {
      description:
        "Get the rules for a kind of report, such as a verification, plan or summary, before you write one. With no schema, lists the schemas and the files that each applies to.",
      operation: getArtefactPrompt,
      readOnly: true,
      async run(calls, { schema }) {
        if (schema === undefined) return { schemas: (await calls.listArtefactSchemas()).items };
        const prompt = await calls.getArtefactPrompt({ params: { name: schema } });
        return { rules: await new Response(prompt as ReadableStream).text() };
      },
    },
  ),

  check_artefact: defineTool(checkArtefact.body.shape, {
    description:
      "Check a Markdown report against its schema, chosen by `schema` or `filename`. Each violation has a line and a fix. An honest report of failure passes.",
    operation: checkArtefact,
    readOnly: true,
    async run(calls, body) {
      const { ok, schema_name, violations } = await calls.checkArtefact({ body });
      return { ok, schema_name, violations };
    },
  }),
};
