import type { Command, OptionValues } from "@commander-js/extra-typings";
import { parseJson } from "../core/json.ts";
import { type Context, contextSchema } from "../core/research/context.ts";
import { type State, stateSchema } from "../core/research/state.ts";
import type { TaskResearch } from "../core/research/task-research.ts";
import {
  type SourcesRequest,
  sourcesOf,
  sourcesRequestSchema,
} from "../core/research/task-sources.ts";
import { plural } from "../core/text.ts";
import { validate } from "../core/validation.ts";
import { usageError } from "./exit.ts";
import { readJson, readText } from "./input.ts";
import type { Session } from "./session.ts";

export interface SourceOptions {
  issue?: string;
  item?: string;
  state?: string;
  context?: string;
}

export function withSourceOptions<Args extends unknown[], Options extends OptionValues>(
  command: Command<Args, Options>,
): Command<Args, Options & SourceOptions> {
  command
    .option("--issue <url>", "a GitHub issue, which the service reads with its comments")
    .option("--item <file>", "a saved GitHub or Jira issue, or plain text")
    .option("--state <file>", "the gaps; without it, they are what the issue or item lacks")
    .option("--context <file>", "texts that research may quote");
  return command;
}

/** Reads and checks the files, so that a fault in one shows before any task is started. */
export function readSources(options: SourceOptions): SourcesRequest | undefined {
  const { issue, item, state, context } = options;
  if ((issue ?? item ?? state ?? context) === undefined) return undefined;
  if (issue !== undefined && item !== undefined) {
    throw usageError("Give --issue or --item, not both.");
  }
  const request = {
    issue,
    item: item === undefined ? undefined : readItemFile(item),
    state: state === undefined ? undefined : readState(state),
    context: context === undefined ? undefined : readContext(context),
  };
  // The service would find the same faults, but only once the task exists.
  sourcesOf(request, "caller");
  return validate(sourcesRequestSchema, request, "The choice of sources");
}

export function readState(path: string): State {
  return validate(stateSchema, readJson(path), path);
}

export function readContext(path: string): Context {
  return validate(contextSchema, readJson(path), path);
}

/** A saved issue that was cut short must be an error, and not an item of plain text. */
function readItemFile(path: string): unknown {
  const text = readText(path);
  return /\.json$/i.test(path) || /^\s*(?:\[\s*)?\{\s*"/.test(text) ? parseJson(text, path) : text;
}

/** Registers the sources, and gives a line that says what came of it. */
export async function registerSources(
  session: Session,
  id: string,
  body: SourcesRequest,
): Promise<string> {
  return describeRegistration(await session.client.registerSources({ params: { id }, body }));
}

export function describeRegistration({ gaps, entries }: TaskResearch): string {
  const frozen = `Froze ${plural(entries.length, "source")} and ${plural(gaps.length, "gap")}.`;
  return gaps.length === 0 ? frozen : `${frozen} Next: proofhouse research prompt`;
}
