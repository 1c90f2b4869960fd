import type { Child } from "hono/jsx";
import type { Completion, JudgedGate } from "../../../../core/gates/completion.ts";
import type { FileDiff } from "../../../../core/harness/diffs.ts";
import type { HarnessFile, JudgedHarness } from "../../../../core/harness/schemas.ts";
import { awaitsPerson, isSound } from "../../../../core/harness/status.ts";
import { FoldedRow, List, Section } from "../ui/blocks.tsx";
import { Diff } from "../ui/diff.tsx";
import { Form, Input } from "../ui/forms.tsx";
import { NeedsMaintainer } from "../ui/needs.tsx";
import { Status } from "../ui/status.tsx";
import { Link, sentence } from "../ui/text.tsx";
import { Command, Facts, Paths } from "../ui/values.tsx";
import { type Action, may, useVisit } from "../visit.ts";

type Edited = JudgedGate & { harness: JudgedHarness };

/** The form names the files that were on the screen, which a task may since have left. */
export const acceptHarness: Action = async ({ calls }, { subject = "", why, task, base }) => {
  const [tree = "", gate = ""] = subject.split(" ");
  const snapshot = { tree, head: base ?? null, branch: null };
  await calls.approve({ body: { kind: "harness", gate, snapshot, task_id: task, why } });
  return { notice: `What gate ${gate} now checks is accepted.` };
};

function editedIn({ gates }: Completion): Edited[] {
  return gates.flatMap(({ harness, ...gate }) =>
    harness && harness.status !== "unchanged" ? { ...gate, harness } : [],
  );
}

/** The files that a person may have to judge, or has judged. */
export function harnessFiles(completion: Completion): HarnessFile[] {
  return editedIn(completion)
    .filter(({ harness }) => harness.status !== "holds" && harness.status !== "queued")
    .flatMap(({ harness }) => harness.files ?? []);
}

export function Harnesses({ of: completion, diffs }: { of: Completion; diffs: FileDiff[] }): Child {
  const gates = editedIn(completion);
  if (gates.length === 0) return null;
  return (
    <Section title="Changed checks" total={gates.length} aside="Tests, scripts and configuration">
      <List items={gates}>
        {(gate) => <HarnessRow gate={gate} completion={completion} diffs={diffs} />}
      </List>
    </Section>
  );
}

function HarnessRow(props: { gate: Edited; completion: Completion; diffs: FileDiff[] }): Child {
  const { id, harness } = props.gate;
  const { status, reason = "", tests, files = [], explanation, evidence, remediation } = harness;
  const paths = files.map(({ path }) => path);
  const diffs = props.diffs.filter(({ path }) => paths.includes(path));
  const mayAccept = awaitsPerson(status) && may(useVisit(), "approve");
  const facts = {
    Tests: tests.length > 0 && <Paths paths={tests} />,
    Files: diffs.length === 0 && paths.length > 0 && <Paths paths={paths} />,
    "Cross-check": evidence && <Link to={["gate-runs", evidence.id]}>How it failed</Link>,
    Explanation: explanation && (
      <>
        <q>{explanation.why}</q>, says {explanation.by}
      </>
    ),
    "Accepted by": harness.accepted_by,
    Next: status === "queued" && remediation && <Command>{remediation}</Command>,
  };
  return (
    <FoldedRow
      id={`harness-${id}`}
      open={!isSound(status)}
      status={<Status is={status} />}
      title={id}
      summary={sentence(reason)}
    >
      <div class="stack">
        <Facts of={facts} />
        {diffs.map((diff) => (
          <Diff {...diff} />
        ))}
        {mayAccept && <AcceptForm gate={id} completion={props.completion} />}
        {awaitsPerson(status) && !mayAccept && <NeedsMaintainer to="accept this" />}
      </div>
    </FoldedRow>
  );
}

function AcceptForm({ gate, completion }: { gate: string; completion: Completion }): Child {
  const { tree, base, task } = completion;
  return (
    <Form
      action="acceptHarness"
      subject={`${tree} ${gate}`}
      submit="Accept these checks"
      tone="primary"
    >
      {base && <input type="hidden" name="base" value={base} />}
      {task && <input type="hidden" name="task" value={task.id} />}
      <Input name="why" label="Reason" placeholder="Optional" />
    </Form>
  );
}
