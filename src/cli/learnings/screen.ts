import { Command } from "@commander-js/extra-typings";
import { isObject } from "../../core/json.ts";
import { MAX_SCREENED_FINDINGS } from "../../core/learnings/limits.ts";
import { findingsSchema, textOf } from "../../core/learnings/screen.ts";
import { plural } from "../../core/text.ts";
import { validate } from "../../core/validation.ts";
import { readJson } from "../input.ts";
import { jsonOption } from "../options.ts";
import { oneLine, show } from "../output.ts";
import { Session } from "../session.ts";

const HELP = `
The file is a JSON list of at most ${MAX_SCREENED_FINDINGS} findings, or an object with one under "findings" or
"issues". A finding is a sentence, or an object such as {"text", "file", "severity", "category"}.
Every finding is printed. A blocking or security finding is never marked.

Examples:
  $ proofhouse learn screen review.json`;

export const screenCommand = new Command("screen")
  .summary("mark the review findings that the team has already rejected")
  .argument("<file>", "the review, or - for stdin")
  .addOption(jsonOption)
  .addHelpText("after", HELP)
  .action(async (file, options) => {
    const review = readJson(file);
    const listed = isObject(review) ? (review.findings ?? review.issues) : review;
    const findings = validate(findingsSchema, listed, `The list of findings in ${file}`);
    const { client } = await Session.open();
    show(options, await client.screenFindings({ body: { findings } }), ({ findings, marked }) => [
      ...findings.map((finding) => {
        const mark = finding.rejected_by ? `rejected before (${finding.rejected_by})` : "open";
        return `${mark}: ${oneLine(textOf(finding))}`;
      }),
      `${marked} of ${plural(findings.length, "finding")} marked.`,
    ]);
  });
