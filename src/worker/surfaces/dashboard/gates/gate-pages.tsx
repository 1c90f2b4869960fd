import { Heading, List, Pager, Section } from "../ui/blocks.tsx";
import { Link, Time } from "../ui/text.tsx";
import { Empty, Facts } from "../ui/values.tsx";
import { LIVE_SECONDS, type Page } from "../visit.ts";
import { circumstancesOf, GateRunRow, Printed, RunStatus } from "./gate-run-parts.tsx";
import { RunTestList } from "./tests.tsx";

/** Every run of one gate. */
export const gatePage: Page = {
  async view({ calls, id: gate, query: { cursor } }) {
    const { items, next_cursor } = await calls.listGateRuns({ query: { gate, cursor } });
    const empty = <Empty command="proofhouse gates run">No run of this gate is recorded.</Empty>;
    const body = (
      <>
        <Heading
          title={`Runs of ${gate}`}
          meta={["A pass and a failure on the same inputs make a gate flaky"]}
        />
        <List items={items} empty={empty}>
          {(run) => <GateRunRow run={run} />}
        </List>
        <Pager next={next_cursor} />
      </>
    );
    return { title: `Runs of ${gate}`, body, live: LIVE_SECONDS };
  },
};

export const gateRunPage: Page = {
  async view({ calls, id }) {
    const run = await calls.getGateRun({ params: { id } });
    const { gate, exit, command, output, trust, session, tree, inputs_hash, recorded_at } = run;
    const facts = {
      Gate: <Link to={["gates", gate]}>{gate}</Link>,
      Command: command && <code>{command}</code>,
      Exit: run.fault ? `${exit}, but ${run.fault}` : String(exit),
      Trust: trust,
      "Reported by": session,
      Tree: <code>{tree}</code>,
      Inputs: <code>{inputs_hash}</code>,
    };
    const meta = [<RunStatus run={run} />, ...circumstancesOf(run), <Time at={recorded_at} />];
    const body = (
      <>
        <Heading title={`A run of ${gate}`} meta={meta} />
        <RunTestList tests={run.tests} />
        <div class="columns">
          <Section title="Output" aside="The end of what it printed">
            {output ? (
              <div class="card">
                <Printed {...run} />
              </div>
            ) : (
              <Empty>None was recorded.</Empty>
            )}
          </Section>
          <Section title="Details">
            <div class="card padded">
              <Facts of={facts} />
            </div>
          </Section>
        </div>
      </>
    );
    return { title: `A run of ${gate}`, body };
  },
};
