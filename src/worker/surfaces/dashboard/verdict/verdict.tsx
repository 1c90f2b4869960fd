import type { Child, PropsWithChildren } from "hono/jsx";
import type { Completion, Plan } from "../../../../core/gates/completion.ts";
import { hasNoChange } from "../../../../core/gates/essentials.ts";
import { grounds } from "../../../../core/gates/wording.ts";
import type { FileDiff } from "../../../../core/harness/diffs.ts";
import { plural } from "../../../../core/text.ts";
import { List, Row, Section } from "../ui/blocks.tsx";
import { FoldedForm, Input } from "../ui/forms.tsx";
import { Status, shapeOf } from "../ui/status.tsx";
import { Commit, Prose, ShortId } from "../ui/text.tsx";
import { Command, Facts, Glance, Paths } from "../ui/values.tsx";
import { type Action, may, useVisit } from "../visit.ts";
import { Gates } from "./gates.tsx";
import { acceptHarness, Harnesses } from "./harness.tsx";
import { Obligations, Questions } from "./obligations.tsx";
import { obstacleOf, wordFor } from "./standing.tsx";

const HEADLINES = {
  verified: "Verified",
  unverified: "Finishable, but not verified",
  refused: "Not finishable",
};

const LANDED =
  "The default branch holds this commit. It answers for its own change, and for any gate that CI fails in it.";

/** Each form names the tree or commit that was on the screen, which a task may since have left. */
export const verdictActions = {
  acceptHarness,

  async approveModel({ calls }, { subject: tree = "", why }) {
    const snapshot = { tree, head: null, branch: null };
    await calls.approve({ body: { kind: "model", snapshot, why } });
    return { notice: "The changed rules are approved." };
  },

  async waive({ calls }, { subject = "", why = "" }) {
    const [commit = "", gate = ""] = subject.split(" ");
    await calls.approve({ body: { kind: "waiver", commit, gate, why } });
    return { notice: "The gate is waived for these inputs, on the record." };
  },
} satisfies Record<string, Action>;

/** A whole verdict. Children go below its findings, and `aside` above its plan. */
export function Verdict(
  props: PropsWithChildren<{ of: Completion; diffs: FileDiff[]; aside?: Child }>,
): Child {
  const { of: completion, aside, children } = props;
  const notes = completion.findings.filter((finding) => !completion.doubts.includes(finding));
  return (
    <>
      <Summary {...completion} />
      <div class="columns">
        <div>
          <Harnesses of={completion} diffs={props.diffs} />
          <Gates {...completion} />
          {notes.length > 0 && (
            <Section title="Findings" total={notes.length}>
              <List items={notes}>{(note) => <Row title={<Finding>{note}</Finding>} />}</List>
            </Section>
          )}
          {children}
          <Obligations {...completion} />
        </div>
        <div>
          {aside}
          <Change {...completion} />
          <Questions {...completion} />
        </div>
      </div>
    </>
  );
}

function Finding({ children }: { children: string }): Child {
  return (
    <span class="plain">
      <Prose>{children}</Prose>
    </span>
  );
}

function Summary(completion: Completion): Child {
  const { present, doubts, tree, base, commit, awaits_approval } = completion;
  const word = wordFor(completion);
  const mayApprove = awaits_approval && may(useVisit(), "approve");
  const obstacle = obstacleOf({ ...completion, doubts: [] });
  return (
    <Glance
      shape={shapeOf(word)}
      title={hasNoChange(completion) ? "No change yet" : HEADLINES[word]}
      aside={<Tallies {...completion} />}
    >
      {word === "verified" && <p>{groundsOf(completion)}</p>}
      {!present && completion.on_default_branch && <p>{LANDED}</p>}
      {obstacle && <p>{obstacle}.</p>}
      {doubts.map((doubt) => (
        <p>{doubt}</p>
      ))}
      {mayApprove && (
        <FoldedForm
          label="Approve the changed rules"
          action="approveModel"
          subject={tree}
          submit="Approve"
          tone="primary"
        >
          <p>
            This accepts the gate model and the CI definitions as they are in these files. Read the
            change first.
          </p>
          {base && commit && (
            <Command>{`git diff ${base.slice(0, 12)} ${commit.slice(0, 12)}`}</Command>
          )}
          <Input name="why" label="Reason" placeholder="Optional" />
        </FoldedForm>
      )}
    </Glance>
  );
}

function Tallies({ tallies }: Completion): Child {
  return (
    <ul class="tallies" aria-label="Gates by status">
      {Object.entries(tallies).map(([status, gates]) => (
        <li>
          <strong>{gates}</strong> <Status is={status} />
        </li>
      ))}
    </ul>
  );
}

/** A pass is worth what its witness is, and a waiver is no pass, so both go in the headline. */
function groundsOf({ gates }: Completion): string {
  const counts = grounds(gates);
  if (!counts) return "No gate is required of it.";
  const local = gates.filter(({ required, trust }) => required && trust === "local").length;
  const caveat =
    local > 0 ? ` ${plural(local, "pass rests", "passes rest")} on a local report.` : "";
  return `On exactly these inputs: ${counts}.${caveat}`;
}

function Change({ plan, base, tree, commit, model }: Completion): Child {
  const facts = {
    Judged: commit ? <Commit id={commit} /> : tree && <Uncommitted tree={tree} />,
    Against: base && <Commit id={base} />,
    Model: model && <code>{model}</code>,
    Plan: `${plan.mode}: ${plan.reason}`,
  };
  return (
    <Section title="Change" aside={plural(plan.changed.length, "file")}>
      <div class="card padded stack">
        <Facts of={facts} />
        {classesOf(plan).map(({ id, paths }) => (
          <div>
            <span class="tag">{id}</span>
            <Paths paths={paths} />
          </div>
        ))}
      </div>
    </Section>
  );
}

function Uncommitted({ tree }: { tree: string }): Child {
  return (
    <>
      a working copy, <ShortId id={tree} />
    </>
  );
}

function classesOf({ classes, unclassified }: Plan): Plan["classes"] {
  const all = [...classes, { id: "unclassified", paths: unclassified }];
  return all.filter(({ paths }) => paths.length > 0);
}
