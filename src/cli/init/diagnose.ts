import { isMaintainer } from "../../core/actor.ts";
import { MODEL_PATHS } from "../../core/gates/model.ts";
import { writtenGates } from "../../core/gates/package-gates.ts";
import { describeModelError } from "../../core/gates/read-model.ts";
import { short } from "../../core/git/object.ts";
import { Problem } from "../../core/problem.ts";
import { plural } from "../../core/text.ts";
import { CONFIG_PATH, type Config, readConfig } from "../config.ts";
import { credentialsPath } from "../credentials.ts";
import { readOwnModel } from "../gates/offline.ts";
import type { Git } from "../git/git.ts";
import { clientFor, type Holder } from "../service-client.ts";
import { installCommand } from "./advice.ts";
import { AGENTS, type AgentName, agentsInUse, isOnPath } from "./agents.ts";
import { editFile } from "./edits.ts";
import { lackingChecks } from "./propose/lacking.ts";
import { settingsFiles } from "./settings-files.ts";

/** One part of a set-up. A `warning` is something missing; an `error`, something broken. */
export interface Diagnosis {
  subject: string;
  status: "ok" | "warning" | "error";
  detail: string;
  remedy?: string;
}

/** Every part that can be looked at: one that is broken hides only those that depend on it. */
export async function diagnose(git: Git | undefined): Promise<Diagnosis[]> {
  const config = await readConfig(git).catch(problemOnly);
  if (config instanceof Problem) {
    const remedy = `Mend the PROOFHOUSE_ variables, ${CONFIG_PATH} or ${credentialsPath()}.`;
    return [error("settings", config.message, remedy)];
  }
  const service = await diagnoseService(config);
  if (!git) return [...service, warning("checkout", "none here", "Run this inside one.")];
  return [...service, ...(await diagnoseModel(git)), ...diagnoseAgents(git.root, config.url)];
}

async function diagnoseService(config: Config): Promise<Diagnosis[]> {
  const client = clientFor(config);
  const health = await client.health().catch(problemOnly);
  if (health instanceof Problem) {
    if (health.document.code === "storage-full") {
      return [error("service", health.message, "Tell whoever runs the service.")];
    }
    const remedy = `Start it with \`proofhouse serve\`, or correct PROOFHOUSE_URL or ${CONFIG_PATH}.`;
    return [error("service", health.message, remedy)];
  }
  const service = ok("service", config.url);

  const holder = config.token ? await client.whoAmI().catch(problemOnly) : undefined;
  if (!holder || holder instanceof Problem) {
    const remedy = process.env.PROOFHOUSE_TOKEN
      ? "Correct PROOFHOUSE_TOKEN, or unset it to use a saved token."
      : "Get one from a maintainer, and run `proofhouse login`.";
    return [service, error("token", holder?.message ?? "there is none", remedy)];
  }
  return [service, diagnoseToken(holder, config), await diagnoseRepo(config, holder)];
}

function diagnoseToken(holder: Holder, { token }: Config): Diagnosis {
  const source =
    process.env.PROOFHOUSE_TOKEN?.trim() === token ? "PROOFHOUSE_TOKEN" : credentialsPath();
  const detail = `"${holder.name}" (${holder.role}), from ${source}`;
  if (holder.role === "agent") return ok("token", detail);
  const risk = isMaintainer(holder) ? "could approve its own changes" : "needs an agent token";
  const remedy = `An agent started here ${risk}. Run \`proofhouse init\`, and start it without PROOFHOUSE_TOKEN.`;
  return warning("token", detail, remedy);
}

async function diagnoseRepo(config: Config, holder: Holder): Promise<Diagnosis> {
  if (!config.repo) return error("repository", "it has no name", "Run `proofhouse init`.");
  const repo = await clientFor(config).getRepo().catch(problemOnly);
  if (repo instanceof Problem) {
    const remedy = holder.repo
      ? `The token is for ${holder.repo}. Use another, or correct PROOFHOUSE_REPO or ${CONFIG_PATH}.`
      : "Register it with `proofhouse init`.";
    return error("repository", `${config.repo}: ${repo.message}`, remedy);
  }
  const tip = repo.trusted_tip
    ? `trusted tip ${short(repo.trusted_tip)}`
    : "no trusted tip until CI or a maintainer reports one";
  return ok("repository", `${repo.repo} (${repo.default_branch}; ${tip})`);
}

async function diagnoseModel(git: Git): Promise<Diagnosis[]> {
  const read = await readOwnModel(git).catch(problemOnly);
  const remedy = "Mend it. `proofhouse gates validate` lists every error.";
  if (read instanceof Problem) return [error("gates", read.message, remedy)];
  if (read.status === "broken") {
    const [first] = read.errors.map((fault) => describeModelError(read.path, fault));
    return [error("gates", first ?? read.path, remedy)];
  }
  if (read.status !== "ok") {
    return [warning("gates", "no model", `Run \`proofhouse init\`, or write ${MODEL_PATHS[0]}.`)];
  }
  const { model } = read;
  const lacking = await lackingChecks(git, writtenGates(model));
  return [
    ok("gates", `${plural(model.gates.length, "gate")} in ${model.path}`),
    ...lacking.map(({ runs, cwd, origin }) =>
      warning(
        "ci",
        `the model has no gate for \`${runs}\`${cwd && ` in ${cwd}`}, which job ${origin?.job.id} of ${origin?.job.file} runs`,
        `Add one to ${model.path}, with \`on-demand: true\` if it should not be required.`,
      ),
    ),
  ];
}

function diagnoseAgents(root: string, url: string): Diagnosis[] {
  const agents = agentsInUse(root).map((name) => diagnoseAgent(root, name, url));
  if (agents.length === 0) return [warning("agents", "none is set up", "Run `proofhouse init`.")];
  return [
    ...agents,
    isOnPath("proofhouse")
      ? ok("hooks", "proofhouse is on PATH")
      : warning("hooks", "they cannot run: proofhouse is not on PATH", installCommand()),
  ];
}

/** An agent is set up when `init` would have nothing to do for it. */
function diagnoseAgent(root: string, name: AgentName, url: string): Diagnosis {
  const edits = settingsFiles(name, url).map((file) => editFile(root, file, { dryRun: true }));
  const init = `\`proofhouse init --agent ${name}\``;
  const faults = edits.flatMap(({ path, fault }) => (fault ? `${path}: ${fault}` : []));
  if (faults.length > 0) return error(name, faults.join("; "), `Mend that, then run ${init}.`);
  const behind = edits.filter(({ change }) => change !== "unchanged").map(({ path }) => path);
  if (behind.length === 0) return ok(name, `set up; each user must ${AGENTS[name].consent}`);
  return warning(name, `not set up for ${url} in ${behind.join(" and ")}`, `Run ${init}.`);
}

function problemOnly(cause: unknown): Problem {
  if (cause instanceof Problem) return cause;
  throw cause;
}

function ok(subject: string, detail: string): Diagnosis {
  return { subject, status: "ok", detail };
}

function warning(subject: string, detail: string, remedy: string): Diagnosis {
  return { subject, status: "warning", detail, remedy };
}

function error(subject: string, detail: string, remedy: string): Diagnosis {
  return { subject, status: "error", detail, remedy };
}
