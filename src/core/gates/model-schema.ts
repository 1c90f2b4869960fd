import * as z from "zod";
import { checkedText } from "../checked-text.ts";
import { globError } from "../glob.ts";
import { CHECK_NAMES } from "./checks.ts";
import {
  MAX_COMMAND_LENGTH,
  MAX_GATES,
  MAX_ID_LENGTH,
  MAX_JOBS,
  MAX_OBLIGATIONS,
  TRUSTS,
} from "./model.ts";

export const SECONDS_IN: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** Keys of other tools' models, which are accepted so that those models work unchanged. */
export const IGNORED_KEYS = ["subsumed-by", "lane", "tiers", "at-finish"] as const;
const ignored = Object.fromEntries(IGNORED_KEYS.map((key) => [key, z.unknown().optional()]));

/** YAML reads `runs: true` and `job: 2024` as other types, but the writer means the text. */
export function spelled(value: unknown): unknown {
  return typeof value === "boolean" || typeof value === "number" ? String(value) : value;
}

function text(maxLength: number): z.ZodType<string> {
  const string = z.string({ error: missingOr("Expected text") }).trim();
  return z.preprocess(
    spelled,
    string
      .min(1, "This cannot be empty")
      .max(maxLength, `This can have at most ${maxLength} characters`),
  );
}

function missingOr(message: string): (issue: { input?: unknown }) => string {
  return ({ input }) => (input === undefined ? "This key is required" : message);
}

/** Ids go into commands that we suggest, so they hold nothing that a shell would read. */
export const idSchema = z
  .string({ error: missingOr("Expected an id") })
  .max(MAX_ID_LENGTH, `An id can have at most ${MAX_ID_LENGTH} characters`)
  .regex(
    /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.:/@+-]*$/u,
    "An id is letters, digits and _ . : / @ + -, and starts with a letter, a digit or _",
  );

export const globSchema = checkedText((glob) => {
  const error = glob.startsWith("/")
    ? "a glob starts at the repository's root, with no leading /"
    : globError(glob);
  return error && `Cannot use this glob: ${error}`;
});

const id = z.preprocess(spelled, idSchema);
const DURATION = "Expected a duration such as 90s, 30m, 12h, 7d or 2w";
const duration = z.string(DURATION).regex(/^[1-9]\d{0,5} ?[smhdw]$/, DURATION);

const folder = text(4096).refine(
  (path) => !/^\/|^[a-z]:|[\\\0]|(^|\/)\.\.(\/|$)/i.test(path),
  "Expected a folder of the repository, from its root, such as packages/web",
);

/** A fraction is refused, since YAML would turn 3.10 into 3.1. */
const variable = z.union([z.string().regex(/^[^\0]*$/), z.int(), z.boolean()], {
  error: "Expected text. Put the value in quotes",
});
const variables = z.record(z.string().regex(/^[A-Za-z_]\w*$/), variable, {
  error: ({ code }) =>
    code === "invalid_key"
      ? "A variable's name is letters, digits and _"
      : "Expected a mapping, such as { TZ: UTC }",
});

const globs = z.array(globSchema, "Expected a list of globs").max(200).optional();
const harness = z
  .strictObject({ paths: globs, except: globs }, "Expected a mapping with paths or except")
  .optional();

const gate = z
  .strictObject({
    ...ignored,
    id,
    summary: text(2000).optional(),
    runs: text(MAX_COMMAND_LENGTH).optional(),
    each: z.literal("package", "The only value is package").optional(),
    cwd: folder.optional(),
    env: variables.optional(),
    timeout: duration.optional(),
    reports: z.array(globSchema, "Expected a list of globs").min(1).max(20).optional(),
    "allow-empty": z.boolean().optional(),
    harness,
    setup: text(MAX_COMMAND_LENGTH).optional(),
    check: z.enum(CHECK_NAMES).optional(),
    job: text(255).optional(),
    workflow: text(255).optional(),
    step: text(255).optional(),
    legs: z.int().min(1).optional(),
    always: z.boolean().default(false),
    "on-demand": z.boolean().default(false),
    implies: z.array(id).default([]),
    requires: z.array(id).default([]),
    trust: z.enum(TRUSTS).optional(),
    "max-age": duration.optional(),
  })
  .superRefine((gate, context) => {
    const refuse = (key: string, message: string): void =>
      context.addIssue({ code: "custom", path: [key], message });
    if (!gate.runs && !gate.job && !gate.check) {
      refuse("runs", "A gate needs runs, job or check, or nothing could ever settle it");
    }
    if (gate.check && gate.runs) refuse("runs", "The service judges a check, so it has no runs");
    if (gate.always && gate["on-demand"]) refuse("always", "An on-demand gate cannot be always");
    if (gate.each && gate.cwd) refuse("cwd", "With each, a gate runs in its package's folder");
    for (const key of ["workflow", "step", "legs"] as const) {
      if (gate[key] !== undefined && !gate.job) refuse(key, `${key} needs a job`);
    }
    for (const key of [
      "each",
      "cwd",
      "env",
      "timeout",
      "reports",
      "allow-empty",
      "setup",
    ] as const) {
      if (gate[key] !== undefined && !gate.runs) refuse(key, `${key} needs runs`);
    }
  });

const pathClass = z.strictObject({
  ...ignored,
  id,
  summary: text(2000).optional(),
  paths: z.array(globSchema, { error: missingOr("Expected a list of globs") }),
  except: z.array(z.string()).default([]),
  gates: z.union([z.array(id), z.literal("full", "Expected a list of gates, or full")], {
    error: missingOr("Expected a list of gates, or full"),
  }),
});

const obligation = z.strictObject({
  id,
  title: text(200).optional(),
  inputs: z.array(globSchema).optional(),
});

const JOBS = `Expected a whole number from 1 to ${MAX_JOBS}`;

export const modelSchema = z.strictObject(
  {
    ...ignored,
    version: z.literal([1, "1"], { error: missingOr("The only version is 1") }),
    trust: z.enum(TRUSTS).default("local"),
    jobs: z.int(JOBS).min(1, JOBS).max(MAX_JOBS, JOBS).optional(),
    ask_for_lessons: z.boolean("Expected true or false").optional(),
    gates: z
      .array(gate, { error: missingOr("Expected a list of gates") })
      .max(MAX_GATES, `A model can have at most ${MAX_GATES} gates`),
    harness,
    classes: z.array(pathClass).nullish(),
    obligations: z
      .array(obligation)
      .max(MAX_OBLIGATIONS, `A model can have at most ${MAX_OBLIGATIONS} obligations`)
      .nullish(),
  },
  "A model is a mapping with version, gates and classes",
);

export type ModelFile = z.infer<typeof modelSchema>;
