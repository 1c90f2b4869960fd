import * as z from "zod";
import { KIB } from "../../limits.ts";
import { count } from "../limits.ts";
import { pathSchema } from "../paths.ts";
import { templateSchema } from "../template.ts";

export const END = "__end__";
const READ_TOOLS = ["read", "grep", "find", "ls"] as const;
const DEFAULT_TOOLS = ["read", "bash", "edit", "write"];

export const nonBlank = z.string().regex(/\S/, "Must not be empty");
export const nodeIdsSchema = z.union([nonBlank, z.array(nonBlank).min(1)], {
  error: "Expected a node id or a list of them",
});
const promptSchema = templateSchema.regex(/\S/, "Must not be empty");
const jsonObject = z.record(z.string(), z.unknown());

const retrySchema = z.strictObject({
  maxAttempts: count.default(1),
  backoffMs: z.number().nonnegative().default(0),
  backoffMultiplier: z.number().min(1).default(2),
});

const onErrorSchema = z
  .strictObject({
    strategy: z.enum(["fail", "continue", "route"]).default("fail"),
    to: nodeIdsSchema.optional(),
    output: pathSchema.optional(),
  })
  .refine(({ strategy, to }) => (strategy === "route") === (to !== undefined), {
    error: 'The strategy "route" needs to, and no other takes it',
  });

export const nodeLimitsSchema = z.strictObject({
  timeoutMs: count.default(600_000),
  maxTurns: count.optional(),
  maxTokens: count.optional(),
  maxCostUsd: z.number().nonnegative().optional(),
  maxPromptBytes: count.optional(),
});

const common = {
  description: z.string().optional(),
  reads: z.array(pathSchema).default([]),
  output: pathSchema.optional(),
  retry: retrySchema.prefault({}),
  onError: onErrorSchema.prefault({}),
  limits: nodeLimitsSchema.prefault({}),
  idempotent: z.boolean().optional(),
};

export const responseSchema = z.strictObject({
  format: z.enum(["text", "json"]).optional(),
  schema: z.union([jsonObject, z.boolean()]).optional(),
  maxBytes: count.default(64 * KIB),
  storeOutput: z.boolean().default(true),
  storage: z.enum(["state", "artifact"]).default("state"),
  mediaType: nonBlank.optional(),
  previewBytes: count.default(2 * KIB),
});

const contextSchema = z.discriminatedUnion("mode", [
  z.strictObject({ mode: z.literal("isolated").optional() }),
  z.strictObject({ mode: z.literal("thread"), threadKey: nonBlank.optional() }),
  z.strictObject({
    mode: z.literal("shared"),
    messagesPath: pathSchema.default("messages"),
    maxMessages: count.default(32),
    maxPromptBytes: count.default(64 * KIB),
    maxMessageBytes: count.default(8 * KIB),
    maxStoredMessages: count.optional(),
    capture: z.enum(["compact", "assistant-only", "full", "none"]).default("compact"),
  }),
]);

/** What the engine passes on to whoever runs the agent. */
export const agentOptionsSchema = z
  .object({
    model: z.string(),
    thinking: z.enum(["off", "minimal", "low", "medium", "high", "xhigh", "max"]),
    cwd: z.string(),
    loadExtensions: z.boolean(),
    loadSkills: z.boolean(),
    loadPromptTemplates: z.boolean(),
    includeContextFiles: z.boolean(),
  })
  .partial();

const agentSchema = z.strictObject({
  type: z.literal("agent"),
  ...common,
  ...agentOptionsSchema.shape,
  purpose: z.literal("reviewer").optional(),
  prompt: promptSchema,
  systemPrompt: templateSchema.optional(),
  readOnly: z.boolean().default(false),
  tools: z.array(z.string()).optional(),
  context: contextSchema.prefault({}),
  response: responseSchema.prefault({}),
});

const assignmentSchema = z
  .strictObject({
    path: pathSchema,
    value: z.unknown().optional(),
    template: templateSchema.optional(),
    from: pathSchema.optional(),
    mode: z.enum(["reduce", "overwrite", "unset"]).default("reduce"),
  })
  .refine(
    ({ mode, value, template, from }) => {
      const sources = [value, template, from].filter((source) => source !== undefined);
      return sources.length === (mode === "unset" ? 0 : 1);
    },
    { error: 'Give exactly one of value, template and from, or none with the mode "unset"' },
  );

const setSchema = z.strictObject({
  type: z.literal("set"),
  ...common,
  assign: z.array(assignmentSchema).min(1),
});

export const questionKindSchema = z.enum(["input", "confirm", "select"]);

const humanSchema = z.strictObject({
  type: z.literal("human"),
  ...common,
  prompt: promptSchema,
  kind: questionKindSchema.default("input"),
  options: z.array(z.string()).optional(),
  pause: z.boolean().default(false),
});

const verifySchema = z.strictObject({
  type: z.literal("verify"),
  ...common,
  check: z.enum(["citations", "artefact", "research", "screen"]),
  from: pathSchema.optional(),
  schema: z.union([nonBlank, jsonObject]).optional(),
});

const briefSchema = z.strictObject({
  type: z.literal("brief"),
  ...common,
  purpose: z.literal("reviewer").optional(),
  task: templateSchema.default("{{input.task}}"),
  pathsFrom: pathSchema.optional(),
  limit: count.optional(),
});

/** Where `review` nodes write: the part of the diff that is under way, and the round so far. */
export const REVIEW_PATHS = { part: "part", round: "review" } as const;

const reviewSchema = z.strictObject({
  type: z.literal("review"),
  ...common,
  output: z.never("A review node always writes to the same path").optional(),
  step: z.enum(["part", "check", "settle"]),
  from: pathSchema.optional(),
});

export const nodeSchema = z.discriminatedUnion("type", [
  agentSchema,
  setSchema,
  humanSchema,
  verifySchema,
  briefSchema,
  reviewSchema,
]);

export type GraphNode = z.infer<typeof nodeSchema>;
export type AgentNode = z.infer<typeof agentSchema>;
export type SetNode = z.infer<typeof setSchema>;
export type VerifyNode = z.infer<typeof verifySchema>;
export type BriefNode = z.infer<typeof briefSchema>;
export type ReviewNode = z.infer<typeof reviewSchema>;
/** A node that the service answers itself, with no model call. */
export type ServiceNode = VerifyNode | BriefNode | ReviewNode;
export type SharedContext = Extract<AgentNode["context"], { mode: "shared" }>;

export function outputPath(id: string, node: GraphNode): string {
  if (node.type === "review") return REVIEW_PATHS[node.step === "part" ? "part" : "round"];
  return node.output ?? `outputs.${id}`;
}

export function errorPath(id: string, node: GraphNode): string {
  return node.onError.output ?? `errors.${id}`;
}

export function toolsOf(node: AgentNode): string[] {
  return node.tools ?? (node.readOnly ? [...READ_TOOLS] : DEFAULT_TOOLS);
}

export function isReadTool(name: string): name is (typeof READ_TOOLS)[number] {
  return READ_TOOLS.some((tool) => tool === name);
}

/** Whether a node may change files. Extensions count, since they bring tools of their own. */
export function isMutating(node: GraphNode): boolean {
  if (node.type !== "agent") return false;
  return node.loadExtensions === true || !toolsOf(node).every(isReadTool);
}

export function isServiceNode(node: GraphNode): node is ServiceNode {
  return node.type === "verify" || node.type === "brief" || node.type === "review";
}

export function isReviewer(node: GraphNode): boolean {
  return node.type === "agent" && node.purpose === "reviewer";
}

/** A schema says that the reply is JSON, so the format need not repeat it. */
export function replyFormat({ response }: AgentNode): "text" | "json" {
  return response.format ?? (response.schema === undefined ? "text" : "json");
}

/** The shared transcript that a node adds to, if any. */
export function capturedContext(node: GraphNode): SharedContext | undefined {
  if (node.type !== "agent" || node.context.mode !== "shared") return undefined;
  return node.context.capture === "none" ? undefined : node.context;
}

export function threadKey(id: string, node: GraphNode): string | undefined {
  if (node.type !== "agent" || node.context.mode !== "thread") return undefined;
  return node.context.threadKey ?? id;
}
