import type { Child } from "hono/jsx";
import type { GateTotals } from "../../../../core/gates/history.ts";
import { isPass } from "../../../../core/gates/run.ts";
import { Status } from "../ui/status.tsx";
import { count, Link, Time } from "../ui/text.tsx";

export const SLOTS = 30;
const SLOT_WIDTH = 10;

export function percent(part: number, whole: number): string {
  return whole === 0 ? "–" : `${Math.round((100 * part) / whole)}%`;
}

export function History({ gates }: { gates: GateTotals[] }): Child {
  return (
    <div class="card">
      <table class="history">
        <thead>
          <tr>
            <th>Gate</th>
            <th>Latest runs</th>
            <th>Runs</th>
            <th>Failed</th>
            <th>Reused</th>
            <th>Last run</th>
          </tr>
        </thead>
        <tbody>
          {gates.map(({ gate, runs, failures, flaky, passes, reused, recent, last_run_at }) => (
            <tr>
              <th scope="row" class="row-title">
                <Link to={["gates", gate]}>{gate}</Link> {flaky > 0 && <Status is="flaky" />}
              </th>
              <td>
                <Strip runs={recent} />
              </td>
              <td data-label="Runs">{count(runs)}</td>
              <td data-label="Failed">{percent(failures, runs)}</td>
              <td data-label="Reused">{percent(reused, passes)}</td>
              <td>{last_run_at ? <Time at={last_run_at} /> : "–"}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="legend">
        Newest on the right. A pass stands above the line and a failure hangs below it. Solid is CI,
        hollow is local. Reused is the share of its passes in verdicts that needed no new run.
      </p>
    </div>
  );
}

/** One path for each kind of run, since a page can hold thousands of them. */
function Strip({ runs }: { runs: GateTotals["recent"] }): Child {
  const bars = runs.map((run, age) => ({
    kind: `bar ${isPass(run) ? "pass" : "fail"} ${run.trust}`,
    outline: `M${(SLOTS - 1 - age) * SLOT_WIDTH + 2} ${isPass(run) ? 1 : 17}h6v12h-6z`,
  }));
  const failed = runs.filter((run) => !isPass(run)).length;
  const label = `${failed} of the latest ${runs.length} runs failed`;
  return (
    <svg class="strip" viewBox={`0 0 ${SLOTS * SLOT_WIDTH} 30`} role="img" aria-label={label}>
      <path class="axis" d={`M0 15h${SLOTS * SLOT_WIDTH}`} />
      {[...Map.groupBy(bars, ({ kind }) => kind)].map(([kind, alike]) => (
        <path class={kind} d={alike.map(({ outline }) => outline).join("")} />
      ))}
    </svg>
  );
}
