import { join } from "node:path";
import { Command, Option } from "@commander-js/extra-typings";
import { isLoopback } from "../../core/base-url.ts";
import { type Gate, MODEL_PATHS } from "../../core/gates/model.ts";
import { short } from "../../core/git/object.ts";
import { Problem } from "../../core/problem.ts";
import { readConfig } from "../config.ts";
import { credentialsPath } from "../credentials.ts";
import { EXIT, exitCodeFor, usageError } from "../exit.ts";
import { Git } from "../git/git.ts";
import { readablePath } from "../git/sparse.ts";
import { installCommand } from "../init/advice.ts";
import { AGENT_NAMES, AGENTS, type AgentName, agentsInUse, isOnPath } from "../init/agents.ts";
import { type Connection, connect, localName } from "../init/connect.ts";
import { type Edit, editFile } from "../init/edits.ts";
import { modelFile } from "../init/model-file.ts";
import { type LeftOut, renderLeftOut } from "../init/propose/left-out.ts";
import { configFile, settingsFiles } from "../init/settings-files.ts";
import { renderTrials, type Trial, tryGates } from "../init/try-gates.ts";
import { indented, show, table, warn } from "../output.ts";

const HELP = `
Given a root or maintainer token, it makes an agent token and saves that one, outside the checkout.
It merges into the files that are there, and a second run changes nothing. A file that it cannot
parse is left untouched and named, and the exit code is 2.

Examples:
  $ proofhouse init --dry-run
  $ proofhouse init --try
  $ proofhouse init --url https://proofhouse.example.com --agent claude codex`;

interface Report extends Partial<Connection> {
  url: string;
  agents: readonly AgentName[];
  files: Edit[];
  /** These two are there if a model was proposed. */
  gates?: Pick<Gate, "id" | "runs" | "cwd" | "each">[];
  left_out?: LeftOut[];
  tried?: Trial[];
  dry_run: boolean;
}

export default new Command("init")
  .summary("set up this repository and its agents")
  .option("--url <url>", "the service")
  .option("--repo <owner/name>", "the repository's name (default: from the git remote)")
  .addOption(
    new Option("--agent <name...>", "the agents (default: those in use, or else all)").choices(
      AGENT_NAMES,
    ),
  )
  .option("--dry-run", "say what would change, and change nothing")
  .option("--try", "also run the gates, and say which work on this machine")
  .option("--json", "print the report as JSON")
  .addHelpText("after", HELP)
  .action(async ({ url: givenUrl, repo: givenRepo, agent, dryRun = false, ...options }) => {
    const git = await Git.open();
    if (readablePath(git.root, ".proofhouse") !== join(git.root, ".proofhouse")) {
      throw usageError(
        "This checkout leaves out .proofhouse. Run: git sparse-checkout add .proofhouse",
      );
    }
    const config = await readConfig(git, { url: givenUrl, repo: givenRepo });
    const { url } = config;
    // The files are worth having without the service, and the next run does the rest.
    const connection = await connect(git, config, dryRun).catch(reportUnconnected);
    const repo = connection?.repo ?? config.repo ?? localName(git);

    if (isLoopback(new URL(url))) {
      warn(
        `${url} leads only to this machine, and goes into files that your team shares. For a shared service, give its address with --url.`,
      );
    }

    const found = agent ?? agentsInUse(git.root);
    const agents = found.length > 0 ? [...new Set(found)] : AGENT_NAMES;
    const { file: model, proposal } = await modelFile(git);
    const files = [
      configFile(url, repo),
      ...(model ? [model] : []),
      ...agents.flatMap((name) => settingsFiles(name, url)),
    ].map((file) => editFile(git.root, file, { dryRun }));

    const gates = proposal?.gates.map(({ id, runs, cwd, isPerPackage }) => ({
      id,
      runs,
      cwd: cwd || undefined,
      each: isPerPackage ? ("package" as const) : undefined,
    }));
    const tried = options.try && model ? await tryGates(git, proposal?.text) : undefined;
    const proposed = { gates, left_out: proposal?.leftOut, tried };
    show(
      options,
      { url, repo, ...connection, agents, files, ...proposed, dry_run: dryRun },
      render,
    );
    for (const { path, change, fault } of files.filter((file) => file.fault)) {
      warn(`${path}${change === "skipped" ? " was left untouched" : ""}: ${fault}.`);
      if (change === "skipped") process.exitCode ??= EXIT.usage;
    }
    if (!model) warn(`No check was found to propose as a gate. Write ${MODEL_PATHS[0]} yourself.`);
  });

function reportUnconnected(error: unknown): undefined {
  if (!(error instanceof Problem)) throw error;
  warn(
    `proofhouse: ${error.message}\nUntil that is mended and init is run again, nothing is guarded.`,
  );
  process.exitCode = exitCodeFor(error);
  return undefined;
}

function render(report: Report): string {
  const { url, repo, registered, agent_token, trusted_tip, files, dry_run } = report;
  const rows = [
    ...(registered ? [["registered", `${repo} at ${url}`]] : []),
    ...(agent_token ? [[agent_token, `an agent token, in ${credentialsPath()}`]] : []),
    ...(trusted_tip ? [["set", `the trusted tip to ${short(trusted_tip)}`]] : []),
    ...files.map(({ change, path }) => [change, path]),
  ];
  const sections = [
    [...(dry_run ? ["A dry run. Without --dry-run:"] : []), ...table(rows)],
    renderGates(report),
    renderLeftOut(report.left_out ?? []),
    report.tried ? renderTrials(report.tried) : [],
    agent_token && !dry_run ? ["Next:", ...nextSteps(report)] : [],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function renderGates({ gates = [] }: Report): string[] {
  const rows = gates.map(({ id, runs, cwd, each }) => {
    const place = each ? "each package" : cwd;
    return [id, `${runs}${place ? ` (in ${place})` : ""}`];
  });
  return rows.length > 0 ? ["Proposed gates:", ...indented(table(rows))] : [];
}

function nextSteps({ agents, files, gates, tried, trusted_tip }: Report): string[] {
  const isChanged = files.some(({ change }) => change === "created" || change === "updated");
  const steps = [
    !isOnPath("proofhouse") && `Put proofhouse where the hooks will find it: ${installCommand()}`,
    gates?.length && !tried && "`proofhouse init --try` says which of the gates work here.",
    isChanged &&
      "Read these files, format them if a gate checks that, and commit them. They hold no token.",
    gates?.length &&
      trusted_tip &&
      "Once the default branch has them, run `proofhouse push` on it with this token, unless CI or a webhook reports it.",
    process.env.PROOFHOUSE_TOKEN &&
      "Start your agent without PROOFHOUSE_TOKEN set, so that it uses its own saved token.",
    ...agents.map((name) => `In ${AGENTS[name].title}, ${AGENTS[name].consent}.`),
    "`proofhouse status` checks the set-up.",
  ];
  return steps.filter(Boolean).map((step) => `  - ${step}`);
}
