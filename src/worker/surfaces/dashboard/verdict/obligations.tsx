import type { Child } from "hono/jsx";
import type { Completion, Status as GateStatus } from "../../../../core/gates/completion.ts";
import { FoldedRow, List, Section } from "../ui/blocks.tsx";
import { Status } from "../ui/status.tsx";
import { sentence } from "../ui/text.tsx";
import { Command, Facts, Paths } from "../ui/values.tsx";

function remedy(status: GateStatus, remediation: string): Child {
  return status !== "pass" && status !== "exempt" && <Command>{remediation}</Command>;
}

export function Obligations({ obligations }: Completion): Child {
  const applicable = obligations.filter((obligation) => obligation.applicable);
  if (applicable.length === 0) return null;
  return (
    <Section
      title="Obligations"
      total={applicable.length}
      aside="Only a declared one can refuse a finish"
    >
      <List items={applicable}>
        {({ id, title, declared, status, reason, because, remediation }) => (
          <FoldedRow
            id={`obligation-${id}`}
            open={declared && status !== "pass"}
            status={<Status is={status} />}
            title={id}
            summary={sentence(reason)}
            aside={declared && <span class="tag">declared</span>}
          >
            <Facts
              of={{
                Asks: title,
                Because: because?.length ? <Paths paths={because} /> : undefined,
                Next: remedy(status, remediation),
              }}
            />
          </FoldedRow>
        )}
      </List>
    </Section>
  );
}

export function Questions({ questions }: Completion): Child {
  return (
    <Section title="Questions" aside="They refuse nothing">
      <div class="compact">
        <List items={questions}>
          {({ id, question, status, evidence, source, remediation }) => (
            <FoldedRow id={`question-${id}`} status={<Status is={status} />} title={id}>
              <p>{question}</p>
              <Facts of={{ Read: evidence, Source: source, Next: remedy(status, remediation) }} />
            </FoldedRow>
          )}
        </List>
      </div>
    </Section>
  );
}
