import type { Child } from "hono/jsx";
import type { Completion } from "../../../../core/gates/completion.ts";
import type { FileDiff } from "../../../../core/harness/diffs.ts";
import { Meta, Section } from "../ui/blocks.tsx";
import { Diff } from "../ui/diff.tsx";
import { FoldedForm, Input } from "../ui/forms.tsx";
import { NeedsMaintainer } from "../ui/needs.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/text.tsx";
import { type Action, may, useVisit } from "../visit.ts";

/** The form names the tree that was on the screen, which a task may since have left. */
export const approveModel: Action = async ({ calls }, { subject: tree = "", why }) => {
  const snapshot = { tree, head: null, branch: null };
  await calls.approve({ body: { kind: "model", snapshot, why } });
  return { notice: "The rules that you were shown are approved." };
};

/** What a change does to the gate model and the CI definitions, line by line. */
export function RuleChange({ of, diffs }: { of: Completion; diffs: FileDiff[] }): Child {
  const { rule_change: change, awaits_approval, tree } = of;
  if (!change) return null;
  const { files, approved } = change;
  const shown = diffs.filter(({ path }) => files.some((file) => file.path === path));
  return (
    <Section title="Changed rules" aside="The gate model and the CI definitions">
      <div class="card padded stack">
        {shown.map((diff) => (
          <Diff {...diff} />
        ))}
        {approved && (
          <Meta
            items={[
              <Status is="approved" />,
              `by ${approved.by}`,
              approved.why && <q>{approved.why}</q>,
              <Time at={approved.at} />,
            ]}
          />
        )}
        {awaits_approval && <Approval tree={tree} />}
      </div>
    </Section>
  );
}

function Approval({ tree }: { tree?: string }): Child {
  if (!may(useVisit(), "approve")) return <NeedsMaintainer to="approve this" />;
  return (
    <FoldedForm
      label="Approve the changed rules"
      action="approveModel"
      subject={tree}
      sole
      submit="Approve"
      tone="primary"
    >
      <p>This accepts these files as they were when you opened this form.</p>
      <Input name="why" label="Reason" placeholder="Optional" />
    </FoldedForm>
  );
}
