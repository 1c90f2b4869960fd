import * as z from "zod";
import { snapshotSchema } from "../git/schemas.ts";
import { KIB } from "../limits.ts";
import { runTestsSchema } from "../tests/results.ts";
import { MAX_COMMAND_LENGTH, TRUSTS } from "./model.ts";

/** How much of a run's output is kept, from its end, in characters. */
export const MAX_OUTPUT_TAIL = 16 * KIB;

/** A shell's exit codes for a program that it cannot find, and for one that it cannot run. */
export const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;

/** Such a run says what a machine lacks, and nothing of the code. */
export function couldNotStart(exit: number): boolean {
  return exit === NOT_FOUND || exit === NOT_EXECUTABLE;
}

export const gateRunSchema = z.object({
  id: z.string(),
  gate: z.string(),
  recorded_at: z.string(),
  ran_at: z.string().optional().describe("When it ended, if it was reported late."),
  head: z.string().describe("Empty if the checkout had no commit."),
  branch: z.string().describe("Empty if it was on none."),
  tree: z.string(),
  exit: z.int(),
  fault: z.string().optional().describe("Why it is no pass, although it exited with 0."),
  tests: runTestsSchema.nullish().describe("Null if it gave no sign of running tests."),
  trial: z
    .enum(["base", "task", "proof"])
    .optional()
    .describe("It ran on a tree that the service derived, as a cross-check or a proof."),
  platform: z.string().optional().describe("Such as linux-x64."),
  command: z.string().optional(),
  inputs_hash: z.string(),
  trust: z.enum(TRUSTS),
  session: z.string().describe("The name of the token or webhook that reported it."),
  checkout: z.string().optional().describe("Which working copy it ran in, if that was given."),
  task_id: z.string().optional(),
  replaced: z
    .literal(true)
    .optional()
    .describe("A later report of the same commit stands instead."),
  flaky: z
    .literal(true)
    .optional()
    .describe("Its job ended the other way in another run or attempt on the same commit."),
  duration_ms: z.int().optional(),
  url: z.string().optional().describe("The job's page, for a run in CI."),
  attempt: z.string().optional().describe("Which of CI's runs and attempts a webhook reported."),
  output: z.string().optional().describe("The end of what it printed."),
});

export type GateRun = z.infer<typeof gateRunSchema>;

export function isPass({ exit, fault }: Pick<GateRun, "exit" | "fault">): boolean {
  return exit === 0 && !fault;
}

/** When and where one attempt of a CI run ended. */
export interface CiAttempt {
  /** Its name, the same for all of its legs. Format 1 had none. */
  attempt?: string;
  /** The provider's clock, in RFC 3339. */
  at: string;
  /** When its delivery first arrived, by our clock. Defaults to `at`. */
  received_at?: string;
  url?: string;
}

export const MAX_OTHER_FAILURES = 9;

/** What all of a commit's webhook deliveries come to, for one gate, and the attempt that decides it. */
export type CiOutcome = CiAttempt & {
  gate: string;
  inputs_hash: string;
  command?: string;
  branch: string;
  flaky?: true;
  /** The latest failures that do not decide it. They belong in the history all the same. */
  otherFailures?: CiAttempt[];
} & ({ status: "pass" | "fail" } | { status: "awaiting"; reason: string });

/** A command that the caller ran, and the working copy on either side of it. */
export const commandRunSchema = z.strictObject({
  command: z.string().min(1).max(MAX_COMMAND_LENGTH),
  exit: z.int(),
  before: snapshotSchema,
  after: snapshotSchema,
  disturbed: z.array(z.string()).optional().describe("Files that had other content in between"),
  output: z
    .string()
    .transform((text) => text.slice(-MAX_OUTPUT_TAIL).toWellFormed())
    .optional()
    .describe(`Its last ${MAX_OUTPUT_TAIL} characters are kept`),
});
