import type { RecordContext } from "../../../platform/record/store.ts";
import { ApprovalStore } from "./approvals.ts";
import { FactStore } from "./facts.ts";
import { GateRunStore } from "./gate-runs.ts";
import { VerdictStore } from "./verdicts.ts";

export interface GateStores {
  gateRuns: GateRunStore;
  approvals: ApprovalStore;
  verdicts: VerdictStore;
  gateFacts: FactStore;
}

export function createGateStores(context: RecordContext): GateStores {
  return {
    gateRuns: new GateRunStore(context),
    approvals: new ApprovalStore(context),
    verdicts: new VerdictStore(context),
    gateFacts: new FactStore(context),
  };
}
