import * as z from "zod";
import { type Fact, PROVIDERS, type Provider } from "./facts.ts";

/** What came of reading a signed request. */
export type Contents = { facts: Fact[] } | { ignored: string } | { refused: string };

export interface Envelope {
  provider: Provider;
  /** These two come from headers, which nothing signs: they are shown, and identify nothing. */
  event: string;
  guid: string;
}

/** A delivery as the record keeps it. One with the same facts as an earlier one points to that. */
export type Delivery = Envelope & (Contents | { repeats: number });

export const loggedDeliverySchema = z.object({
  id: z.int(),
  received_at: z.string(),
  provider: z.enum(PROVIDERS),
  event: z.string(),
  guid: z.string().describe("The provider's id for the delivery; empty if it sent none"),
  commit: z.string().nullable(),
  attempt: z.int().optional().describe("Of the job or run that it tells of, from 1"),
  conclusion: z.string().optional().describe("How that attempt ended, in the provider's word"),
  outcome: z.enum(["counted", "waiting", "ignored", "repeated", "refused"]),
  detail: z.string(),
});
export type LoggedDelivery = z.output<typeof loggedDeliverySchema>;
