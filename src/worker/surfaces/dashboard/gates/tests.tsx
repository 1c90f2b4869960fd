import type { Child } from "hono/jsx";
import type { GateRun } from "../../../../core/gates/run.ts";
import {
  describeCounts,
  type FlakyTest,
  type RunTests,
  type TestResult,
} from "../../../../core/tests/results.ts";
import { placeOf } from "../../../../core/tests/wording.ts";
import { plural } from "../../../../core/text.ts";
import { List, Row, Section } from "../ui/blocks.tsx";
import { Status } from "../ui/status.tsx";
import { count, duration, Link, Time } from "../ui/text.tsx";
import { Output } from "../ui/values.tsx";

const MAX_OTHERS_SHOWN = 20;

/** A run's first failing tests, with their messages. */
export function Failures({ tests, limit }: { tests: RunTests; limit?: number }): Child {
  const shown = tests.failures?.slice(0, limit) ?? [];
  const more = tests.failed - shown.length;
  return (
    <>
      <List items={shown}>{(test) => <TestRow test={test} flaky={tests.flaky} />}</List>
      {more > 0 && shown.length > 0 && <p class="muted">And {count(more)} more.</p>}
    </>
  );
}

/** What a person looks for among thousands: the failures, then the flaky, skipped and slowest. */
export function RunTestList({ tests }: Pick<GateRun, "tests">): Child {
  if (!tests) return null;
  const rank = ({ id, status }: TestResult): number =>
    tests.flaky?.includes(id) ? 2 : Number(status === "skipped");
  const others = (tests.tests ?? [])
    .filter(({ status }) => status !== "failed")
    .sort((a, b) => rank(b) - rank(a) || (b.duration_ms ?? 0) - (a.duration_ms ?? 0));
  return (
    <Section title="Tests" total={tests.total} aside={describeCounts(tests)}>
      <div class="stack">
        <Failures tests={tests} />
        <List items={others.slice(0, MAX_OTHERS_SHOWN)}>
          {(test) => <TestRow test={test} flaky={tests.flaky} />}
        </List>
        {others.length > MAX_OTHERS_SHOWN && (
          <p class="muted">
            And {count(others.length - MAX_OTHERS_SHOWN)} more. Flaky, skipped and slow tests come
            first.
          </p>
        )}
      </div>
    </Section>
  );
}

function TestRow({ test, flaky }: { test: TestResult; flaky?: string[] }): Child {
  const { id, status, message, duration_ms } = test;
  const place = placeOf(test);
  return (
    <Row
      status={<Status is={status} shape={status === "passed" ? "pass" : undefined} />}
      title={id}
      meta={[place && <code>{place}</code>, flaky?.includes(id) && <Status is="flaky" />]}
      aside={duration_ms ? duration(duration_ms) : undefined}
    >
      {message && <Output label={`Why ${id} failed`}>{message}</Output>}
    </Row>
  );
}

export function FlakyTests({ items }: { items: FlakyTest[] }): Child {
  if (items.length === 0) return null;
  return (
    <Section title="Flaky tests" aside="They passed and failed on the same inputs">
      <List items={items}>
        {({ id, gate, flakes, last_at, last_run }) => (
          <Row
            status={<Status is="flaky" />}
            title={<Link to={["gate-runs", last_run]}>{id}</Link>}
            meta={[plural(flakes, "time"), <Link to={["gates", gate]}>{gate}</Link>]}
            aside={<Time at={last_at} />}
          />
        )}
      </List>
    </Section>
  );
}
