import type { Child } from "hono/jsx";
import { type GateRun, isPass } from "../../../../core/gates/run.ts";
import { short } from "../../../../core/git/object.ts";
import { withoutTerminalCodes } from "../../../../core/text.ts";
import { Meta, Row } from "../ui/blocks.tsx";
import { Status } from "../ui/status.tsx";
import { Commit, duration, Link, Outside, Time } from "../ui/text.tsx";
import { Output } from "../ui/values.tsx";

export function RunStatus({ run }: { run: Pick<GateRun, "exit" | "fault"> }): Child {
  return <Status is={isPass(run) ? "pass" : "fail"} />;
}

function witnessOf({ trust, session }: GateRun): string {
  return `${trust === "ci" ? "In CI" : "Locally"}, by ${session}`;
}

export function circumstancesOf(run: GateRun): Child[] {
  const { branch, head, duration_ms, url, replaced, task_id } = run;
  return [
    run.trial && (run.trial === "proof" ? "on the base's code, as a proof" : "a cross-check"),
    branch && <code>{branch}</code>,
    head && <Commit id={head} />,
    task_id && <Link to={["tasks", task_id]}>task</Link>,
    duration_ms !== undefined && duration(duration_ms),
    url && <Outside url={url}>job</Outside>,
    replaced && "replaced by a later report",
  ];
}

/** Whose word a gate's status rests on. */
export function Provenance({ run, reused }: { run: GateRun; reused: boolean }): Child {
  return (
    <>
      <Link to={["gate-runs", run.id]}>{witnessOf(run)}</Link>, <Time at={run.recorded_at} />
      {reused && ", reused from another tree with the same inputs"}
      <Meta items={circumstancesOf(run)} />
    </>
  );
}

export function Printed({ gate, output = "" }: GateRun): Child {
  return <Output label={`Output of ${gate}`}>{withoutTerminalCodes(output)}</Output>;
}

export function GateRunRow({ run }: { run: GateRun }): Child {
  return (
    <Row
      id={run.id}
      status={<RunStatus run={run} />}
      title={<Link to={["gate-runs", run.id]}>{witnessOf(run)}</Link>}
      meta={[...circumstancesOf(run), `inputs ${short(run.inputs_hash)}`]}
      aside={<Time at={run.recorded_at} />}
    />
  );
}
