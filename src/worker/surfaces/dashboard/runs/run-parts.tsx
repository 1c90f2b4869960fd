import type { Child } from "hono/jsx";
import { stringify } from "yaml";
import { KIB } from "../../../../core/limits.ts";
import type { RunSummary } from "../../../../core/runs/document.ts";
import { asText, jsonBytes } from "../../../../core/runs/values.ts";
import { plural } from "../../../../core/text.ts";
import { Row } from "../ui/blocks.tsx";
import { Status, shapeOf } from "../ui/status.tsx";
import { clipped, headline, Link, Time } from "../ui/text.tsx";

const MAX_READABLE_BYTES = 256 * KIB;

/** As YAML, which shows a draft's lines where JSON would show their escapes. */
export function readable(value: unknown): string {
  const isSmall = jsonBytes(value, MAX_READABLE_BYTES) <= MAX_READABLE_BYTES;
  if (isSmall && typeof value !== "string") return stringify(value, { lineWidth: 0 });
  return clipped(asText(value), MAX_READABLE_BYTES);
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.01 ? 4 : 2)}`;
}

export function titleOf({ title, name }: RunSummary): string {
  return headline(title || name);
}

/** A run that completed without its reviewer's approval must not look like a pass. */
export function RunStatus({ status, verdict }: RunSummary): Child {
  const fellShort = status === "completed" && verdict !== null && verdict !== "approved";
  return <Status is={status} shape={fellShort ? "warn" : shapeOf(status)} />;
}

export function RunRow({ run }: { run: RunSummary }): Child {
  const { id, name, verdict, step, usage, started_by, started_at } = run;
  const cost = usage.costUsd > 0 && dollars(usage.costUsd);
  return (
    <Row
      id={id}
      status={<RunStatus {...run} />}
      title={<Link to={["runs", id]}>{titleOf(run)}</Link>}
      meta={[verdict, <code>{name}</code>, plural(step, "step"), cost, started_by]}
      aside={<Time at={started_at} />}
    />
  );
}
