import type { Child } from "hono/jsx";
import type { Task } from "../../../../core/gates/task.ts";
import { Row } from "../ui/blocks.tsx";
import { Status } from "../ui/status.tsx";
import { headline, Link, Time } from "../ui/text.tsx";
import { Empty } from "../ui/values.tsx";
import { obstacleOf, type Standing, StandingStatus } from "../verdict/standing.tsx";

/** A task that was completed over unverified gates must not look like a pass. */
export function Outcome({ outcome, verified }: Task): Child {
  return (
    <Status is={outcome} shape={outcome === "completed" && !verified ? "waiting" : undefined} />
  );
}

export function metaOf({ outcome, verified, branch, started_by }: Task): Child[] {
  const finish = outcome === "completed" && (verified ? "verified" : "not verified");
  return [finish, branch && <code>{branch}</code>, started_by];
}

/** With a standing, the row says what blocks the task. */
export function TaskRow({ task, standing }: { task: Task; standing?: Standing }): Child {
  const obstacle = standing && obstacleOf(standing);
  return (
    <Row
      id={task.id}
      status={standing ? <StandingStatus of={standing} /> : <Outcome {...task} />}
      title={<Link to={["tasks", task.id]}>{headline(task.task)}</Link>}
      meta={metaOf(task)}
      aside={<Time at={task.finished_at ?? task.started_at} />}
    >
      {obstacle && <p class="obstacle">{obstacle}</p>}
    </Row>
  );
}

export function NoTasks({ children }: { children: string }): Child {
  return <Empty command='proofhouse task start "What is to be done"'>{children}</Empty>;
}
