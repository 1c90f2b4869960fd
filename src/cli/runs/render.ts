import { isObject } from "../../core/json.ts";
import { tokensOf, type Usage } from "../../core/models/usage.ts";
import type { RunDocument, RunSummary } from "../../core/runs/document.ts";
import type { Limits } from "../../core/runs/limits.ts";
import type { RunEvent } from "../../core/runs/progress.ts";
import { asText, cutText } from "../../core/runs/values.ts";
import { plural } from "../../core/text.ts";
import { oneLine, table } from "../output.ts";
import { choicesOf } from "./questions.ts";

export function renderRun(run: RunDocument): string[] {
  const { id, name, step, nodeRuns, error, interrupt, warnings, history, open } = run;
  const attempts = history.map((entry) => [
    `  ${entry.step}`,
    attemptName(entry),
    entry.error?.code ?? "done",
  ]);
  const waiting = open.map((entry) => [
    `  ${step}`,
    attemptName(entry),
    entry.claimed ? "working" : "unclaimed",
  ]);
  return [
    `${id} (${oneLine(name)}): ${statusOf(run)}`,
    `${plural(step, "step")}, ${plural(nodeRuns, "node run")}, ${spend(run.usage, run.limits)}`,
    ...table([...attempts, ...waiting]),
    ...warnings,
    ...(error ? ["", `${error.code}: ${error.message}`] : []),
    ...section(run, "Result", run.result),
    ...section(run, "State", run.state),
    ...section(run, "Kept so far", run.partial),
    ...(run.partial ? ["", `To go on from here: proofhouse run resume ${id}`] : []),
    ...(interrupt
      ? [
          "",
          interrupt.prompt,
          "",
          `To answer: proofhouse run answer ${id} <${choicesOf(interrupt)}>`,
        ]
      : []),
  ];
}

export function renderRuns(runs: readonly RunSummary[]): string[] {
  if (runs.length === 0) return ['No runs. Start one: proofhouse run start "TEXT" --exec CMD'];
  return table(
    runs.map((run) => [run.id, statusOf(run), run.started_at.slice(0, 16), run.name, run.title]),
  );
}

/** A line for an event that is worth one. */
export function renderEvent(event: RunEvent): string | undefined {
  if (event.type === "node-started") return `      ${attemptName(event)} started`;
  if (event.type !== "node-ended") return undefined;
  const ending = event.code ? `failed: ${event.code}` : "done";
  return `${String(event.step).padStart(4)}  ${attemptName(event)} ${ending}`;
}

export function spend(usage: Usage, { maxCostUsd, maxTokens }: Limits): string {
  const tokens = [tokensOf(usage), maxTokens].map((count) => count.toLocaleString("en"));
  return `$${usage.costUsd.toFixed(2)} of $${maxCostUsd}, ${tokens.join(" of ")} tokens`;
}

function statusOf({ status, verdict }: RunSummary): string {
  return verdict === null ? status : `${status}, ${oneLine(verdict)}`;
}

function attemptName({ nodeId, attempt }: { nodeId: string; attempt: number }): string {
  return oneLine(attempt > 1 ? `${nodeId} (attempt ${attempt})` : nodeId);
}

function section({ graph }: RunDocument, title: string, value: unknown): string[] {
  if (!isObject(value) || Object.keys(value).length === 0) return [];
  const text = fields(value, "").join("\n");
  const shown = cutText(text, graph.result.maxBytes);
  return ["", title, shown, ...(shown === text ? [] : ["[Cut. --json gives all of it.]"])];
}

/** A line for each leaf, with a text of several lines set under its path so that it reads as written. */
function fields(value: unknown, path: string): string[] {
  if (isObject(value) && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, child]) =>
      fields(child, path ? `${path}.${key}` : key),
    );
  }
  const items = Array.isArray(value) && value.length > 0 ? value : undefined;
  const lines = items?.map((item) => `- ${JSON.stringify(item)}`) ?? asText(value).split("\n");
  if (!items && lines.length === 1) return [`  ${oneLine(path)}: ${lines[0]}`];
  return [`  ${oneLine(path)}:`, ...lines.map((line) => `    ${line}`.trimEnd())];
}
