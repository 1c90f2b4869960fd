import type { Child, PropsWithChildren } from "hono/jsx";
import type { Calls } from "../../../../api/calls.ts";
import type { Completion, Plan } from "../../../../core/gates/completion.ts";
import { hasNoChange } from "../../../../core/gates/essentials.ts";
import { undeclared } from "../../../../core/gates/verdict.ts";
import { grounds } from "../../../../core/gates/wording.ts";
import type { FileDiff } from "../../../../core/harness/diffs.ts";
import { MAX_NAMED } from "../../../../core/harness/schemas.ts";
import { plural } from "../../../../core/text.ts";
import { List, Row, Section } from "../ui/blocks.tsx";
import { Status, shapeOf } from "../ui/status.tsx";
import { Commit, Prose, ShortId } from "../ui/text.tsx";
import { Facts, Glance, Paths } from "../ui/values.tsx";
import type { Action } from "../visit.ts";
import { Gates } from "./gates.tsx";
import { acceptHarness, Harnesses, harnessFiles } from "./harness.tsx";
import { Obligations, Questions } from "./obligations.tsx";
import { approveModel, RuleChange } from "./rules.tsx";
import { obstacleOf, standingOf, wordFor } from "./standing.tsx";

const HEADLINES = {
  verified: "Verified",
  owed: "Its gates pass, but it owes an obligation",
  ask: "It waits for a person's answer",
  altered: "Not verified: it alters its checks",
  unverified: "Finishable, but not verified",
  refused: "Not finishable",
};

const LANDED =
  "The default branch holds this commit. It answers for its own change, and for any gate that CI fails in it.";

/** Each form names the tree or commit that was on the screen, which a task may since have left. */
export const verdictActions = {
  acceptHarness,
  approveModel,

  async waive({ calls }, { subject = "", why = "" }) {
    const [commit = "", gate = ""] = subject.split(" ");
    await calls.approve({ body: { kind: "waiver", commit, gate, why } });
    return { notice: "The gate is waived for these inputs, on the record." };
  },
} satisfies Record<string, Action>;

/** The changed rules and checks that a verdict's page shows. */
export async function diffsFor(calls: Calls, completion: Completion): Promise<FileDiff[]> {
  const all = [...(completion.rule_change?.files ?? []), ...harnessFiles(completion)];
  const files = [...new Map(all.map((file) => [file.path, file])).values()].slice(0, MAX_NAMED);
  return files.length > 0 ? (await calls.diffHarness({ body: { files } })).items : [];
}

interface VerdictProps {
  of: Completion;
  diffs: FileDiff[];
  /** It goes above the plan. */
  aside?: Child;
  /** Whether the task's research has questions that nobody has answered. */
  isAsking?: boolean;
}

/** A whole verdict. Children go below its findings. */
export function Verdict(props: PropsWithChildren<VerdictProps>): Child {
  const { of: completion, aside, isAsking, children } = props;
  // The summary and the list of obligations say these.
  const said = new Set([...completion.doubts, ...undeclared(completion.obligations)]);
  const notes = completion.findings.filter((finding) => !said.has(finding));
  return (
    <>
      <Summary completion={completion} isAsking={isAsking} />
      <div class="columns">
        <div>
          <RuleChange of={completion} diffs={props.diffs} />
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

function Summary({ completion, isAsking }: { completion: Completion; isAsking?: boolean }): Child {
  const { present, doubts } = completion;
  const standing = standingOf(completion, isAsking);
  const word = wordFor(standing);
  const obstacle = obstacleOf({ ...standing, doubts: [] });
  const isIdle = word === "verified" && hasNoChange(completion);
  return (
    <Glance
      shape={isIdle ? "none" : shapeOf(word)}
      title={isIdle ? "No change yet" : HEADLINES[word]}
      aside={<Tallies {...completion} />}
    >
      {word === "verified" && !isIdle && <p>{groundsOf(completion)}</p>}
      {!present && completion.on_default_branch && <p>{LANDED}</p>}
      {obstacle && <p>{obstacle}.</p>}
      {doubts.map((doubt) => (
        <p>{doubt}</p>
      ))}
    </Glance>
  );
}

function Tallies({ gates }: Completion): Child {
  const tallies = Map.groupBy(gates, ({ status, waived }) => (waived ? "waived" : status));
  return (
    <ul class="tallies" aria-label="Gates by status">
      {Array.from(tallies, ([status, { length }]) => (
        <li>
          <strong>{length}</strong> <Status is={status} />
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
