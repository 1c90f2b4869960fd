import type { RecordContext } from "../../../platform/record/store.ts";
import { CreditStore } from "./credits.ts";
import { DeliveryStore } from "./deliveries.ts";
import { DeliveryLog } from "./delivery-log.ts";
import { ForgeFacts } from "./forge-facts.ts";
import { Outbox } from "../../../platform/record/outbox.ts";
import { StatusStore } from "./statuses.ts";

export interface CiStores {
  deliveries: DeliveryStore;
  deliveryLog: DeliveryLog;
  forgeFacts: ForgeFacts;
  credits: CreditStore;
  statuses: StatusStore;
  outbox: Outbox;
}

export function createCiStores(context: RecordContext): CiStores {
  return {
    deliveries: new DeliveryStore(context),
    deliveryLog: new DeliveryLog(context),
    forgeFacts: new ForgeFacts(context),
    credits: new CreditStore(context),
    statuses: new StatusStore(context),
    outbox: new Outbox(context),
  };
}
