import * as z from "zod";

export const runErrorSchema = z.object({ code: z.string(), message: z.string() });
export type RunError = z.infer<typeof runErrorSchema>;

export interface Failure extends RunError {
  retryable: boolean;
}
