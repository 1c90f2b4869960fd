import type { Child } from "hono/jsx";
import type { Completion, JudgedGate } from "../../../../core/gates/completion.ts";
import { isUnverified, refuses } from "../../../../core/gates/status.ts";
import { Printed, Provenance } from "../gates/gate-run-parts.tsx";
import { Failures } from "../gates/tests.tsx";
import { FoldedRow, List, Section } from "../ui/blocks.tsx";
import { FoldedForm, Input } from "../ui/forms.tsx";
import { NeedsMaintainer } from "../ui/needs.tsx";
import { Status } from "../ui/status.tsx";
import { Link, sentence } from "../ui/text.tsx";
import { Command, Empty, Facts, Paths } from "../ui/values.tsx";
import { may, useVisit } from "../visit.ts";

const FAILURES_SHOWN = 5;

export function Gates(completion: Completion): Child {
  const empty = <Empty command="proofhouse init">These files have no gates to pass.</Empty>;
  return (
    <Section title="Gates" total={completion.gates.length}>
      <List items={completion.gates} empty={empty}>
        {(gate) => <GateRow gate={gate} completion={completion} />}
      </List>
    </Section>
  );
}

function GateRow({ gate, completion }: { gate: JudgedGate; completion: Completion }): Child {
  const { id, title, status, reason, remediation, required, runs, evidence, stale_files } = gate;
  const { plan, tree, commit } = completion;
  const isOwed = refuses(status) || isUnverified(status);
  const isWaivable = isOwed && required && commit;
  const mayWaive = isWaivable && may(useVisit(), "approve");
  const failsAllTheSame = gate.waived && evidence !== undefined;
  const facts = {
    Checks: title !== id && title,
    "Why planned": Object.hasOwn(plan.selected, id) && plan.selected[id],
    Command: runs && <code>{runs}</code>,
    [failsAllTheSame ? "Its failure" : "Evidence"]: evidence && (
      <Provenance run={evidence} reused={status === "pass" && evidence.tree !== tree} />
    ),
    "Changed since": stale_files?.length ? <Paths paths={stale_files} /> : undefined,
    Next: isOwed && <Command>{remediation}</Command>,
  };
  return (
    <FoldedRow
      id={`gate-${id}`}
      open={refuses(status) || failsAllTheSame}
      status={<Status is={gate.waived ? "waived" : status} />}
      title={id}
      summary={sentence(reason)}
      aside={gate.trust && <span class="tag">{gate.trust}</span>}
    >
      <Facts of={facts} />
      {evidence?.tests?.failures ? (
        <Failures tests={evidence.tests} limit={FAILURES_SHOWN} />
      ) : (
        evidence?.output && <Printed {...evidence} />
      )}
      {isWaivable && !mayWaive && refuses(status) && <NeedsMaintainer to="waive a gate" />}
      <div class="actions">
        {mayWaive && (
          <FoldedForm
            label="Waive"
            action="waive"
            subject={`${commit} ${id}`}
            submit="Waive it for these inputs"
            tone="danger"
          >
            <Input name="why" label="Reason" required />
          </FoldedForm>
        )}
        <Link to={["gates", id]}>History of {id}</Link>
      </div>
    </FoldedRow>
  );
}
