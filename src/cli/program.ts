import { Command, CommanderError, type CommandUnknownOpts } from "@commander-js/extra-typings";
import manifest from "../../package.json" with { type: "json" };
import { Problem } from "../core/problem.ts";
import { EXIT, exitCodeFor } from "./exit.ts";
import { oneLine, printJson, progress, warn } from "./output.ts";

/** To an agent's host, a hook's exit 2 means "block", and 1 is an error to show the person. */
const HOOK_FAILED = 1;

const EPILOGUE = `
Exit codes:
  0  the claim holds, or the command worked
  1  the claim is refused
  2  wrong usage or invalid input
  3  could not be judged, which is never a pass

The service, token and repository come from PROOFHOUSE_URL, PROOFHOUSE_TOKEN and PROOFHOUSE_REPO,
or else from .proofhouse/config.json, the git remote and \`proofhouse login\`.`;

/** Runs the command line over these commands, and sets the exit code. */
export async function run(commands: readonly CommandUnknownOpts[]): Promise<void> {
  const program = new Command("proofhouse")
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .addHelpText("after", EPILOGUE);
  for (const command of commands) program.addCommand(command);
  throwInsteadOfExiting(program);

  // Node's own code for a crash is 1, which would read as a refusal.
  process.on("uncaughtException", (error) => process.exit(fail(error)));
  // A reader such as `head` may leave early. The verdict's exit code stands all the same.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  await program.parseAsync().catch((error) => {
    process.exitCode = fail(error);
  });
}

function throwInsteadOfExiting(command: CommandUnknownOpts): void {
  command.exitOverride();
  command.commands.forEach(throwInsteadOfExiting);
}

function fail(error: unknown): number {
  const code = report(error);
  const isHook = process.argv.slice(2).find((word) => !word.startsWith("-")) === "hook";
  return isHook && code !== EXIT.ok ? HOOK_FAILED : code;
}

/** Says what went wrong, unless commander has, and gives the exit code for it. */
function report(error: unknown): number {
  progress("");
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  if (error instanceof Problem) {
    const { detail, errors = [] } = error.document;
    warn(`proofhouse: ${detail}`);
    for (const { pointer, line, detail } of errors) {
      const place = [line && `line ${line}`, pointer].filter(Boolean).join(", ") || "/";
      warn(`  ${oneLine(`${place}: ${detail}`)}`);
    }
    if (process.argv.includes("--json")) printJson(error.document);
  } else if (isDenied(error)) {
    warn(`proofhouse: ${error.message}\nIf this is an agent's sandbox, ask to run it outside.`);
  } else {
    warn(`proofhouse: ${error instanceof Error ? error.stack : error}`);
  }
  return exitCodeFor(error);
}

function isDenied(error: unknown): error is Error {
  return error instanceof Error && "code" in error && /^(EROFS|EPERM)$/.test(String(error.code));
}
