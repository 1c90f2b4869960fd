import type { Child } from "hono/jsx";
import type { LoggedDelivery } from "../../../../core/ci/delivery.ts";
import { List, Row } from "../ui/blocks.tsx";
import { Status } from "../ui/status.tsx";
import { Commit, Prose, Time } from "../ui/text.tsx";
import { Empty } from "../ui/values.tsx";

export function Deliveries({ items }: { items: LoggedDelivery[] }): Child {
  const empty = (
    <Empty command="proofhouse webhook set github">No webhook has delivered yet.</Empty>
  );
  return (
    <List items={items} empty={empty}>
      {({ id, outcome, detail, provider, event, commit, received_at }) => (
        <Row
          id={`delivery-${id}`}
          status={<Status is={outcome} />}
          title={
            <span class="plain">
              <Prose>{detail}</Prose>
            </span>
          }
          meta={[provider, event && <code>{event}</code>, commit && <Commit id={commit} />]}
          aside={<Time at={received_at} />}
        />
      )}
    </List>
  );
}
