import * as z from "zod";
import { TOOLS, ToolError, type ToolName } from "./definitions.ts";
import { type Files, find, ls, read } from "./files.ts";
import { grep, type Pausing, type Sieve } from "./grep.ts";

export interface ToolCall {
  name: ToolName;
  input: unknown;
}

/** A tool's answer. A mistake in the call is an answer too, so that the model can mend it. */
export function* answerToolCall(
  files: Files,
  { name, input }: ToolCall,
  sieve: Sieve,
): Pausing<string> {
  // Many models spell a parameter that they leave out as null.
  const given = Object.fromEntries(
    Object.entries(input ?? {}).filter(([, value]) => value !== null),
  );
  try {
    switch (name) {
      case "read":
        return read(files, TOOLS.read.input.parse(given));
      case "grep":
        return yield* grep(files, TOOLS.grep.input.parse(given), sieve);
      case "find":
        return find(files, TOOLS.find.input.parse(given));
      case "ls":
        return ls(files, TOOLS.ls.input.parse(given));
    }
  } catch (error) {
    if (error instanceof z.ZodError) return `Error: ${z.prettifyError(error)}`;
    if (error instanceof ToolError) return `Error: ${error.message}`;
    throw error;
  }
}
