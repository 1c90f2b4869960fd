import * as z from "zod";
import { count } from "../limits.ts";

const path = z.string().describe("From the repository's root");
const folder = path.default("").describe("A folder or file; the repository's root if left out");

/** What a hosted agent can call. The descriptions are written for the model. */
export const TOOLS = {
  read: {
    description: "Read a text file. Each line comes after its number and a tab.",
    input: z.object({
      path,
      offset: count.default(1).describe("The first line to read"),
      limit: count.default(2000).describe("The most lines to read"),
    }),
  },
  grep: {
    description: "Search the files' lines. Gives file:line:text for each match.",
    input: z.object({
      pattern: z.string().min(1).describe("A regular expression, without lookaround"),
      path: folder,
      glob: z.string().optional().describe("Only files that match, such as *.ts or src/**/*.ts"),
      ignoreCase: z.boolean().default(false),
      literal: z.boolean().default(false).describe("Take the pattern as plain text"),
      context: z.int().nonnegative().default(0).describe("Lines to show around each match"),
      limit: count.default(100).describe("The most matches to give"),
    }),
  },
  find: {
    description: "Find files by name.",
    input: z.object({
      pattern: z.string().min(1).describe("A glob, such as *.ts or src/**/*.test.ts"),
      path: folder,
      limit: count.default(1000),
    }),
  },
  ls: {
    description: "List a folder. Folders end with a slash.",
    input: z.object({ path: folder, limit: count.default(500) }),
  },
};

export type ToolName = keyof typeof TOOLS;
export type ToolInput<Name extends ToolName> = z.infer<(typeof TOOLS)[Name]["input"]>;

/** Something that the model got wrong. It is told, and can try again. */
export class ToolError extends Error {}
