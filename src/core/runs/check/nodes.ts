import { readSchema } from "../../artefacts/parse-schema.ts";
import { schemaErrors } from "../format/json-schema.ts";
import {
  type AgentNode,
  capturedContext,
  type GraphNode,
  isMutating,
  isReadTool,
  outputPath,
  toolsOf,
  type VerifyNode,
} from "../format/node.ts";
import { overlaps } from "../paths.ts";
import { type Diagnostic, errorAt, warningAt } from "./diagnostic.ts";

/** What is wrong with one well-formed node, taken alone. */
export function nodeDiagnostics(id: string, node: GraphNode): Diagnostic[] {
  if (node.type === "agent") return [...agentErrors(id, node), ...agentWarnings(id, node)];
  if (node.type === "verify") return verifyErrors(id, node);
  if (node.type === "review" && node.step === "check" && node.from === undefined) {
    return [invalid(id, "from", 'The step "check" needs the path of the reply to check')];
  }
  if (node.type === "human" && node.kind === "select" && !node.options?.length) {
    return [invalid(id, "options", 'The kind "select" needs options')];
  }
  return [];
}

function agentErrors(id: string, node: AgentNode): Diagnostic[] {
  const { schema, storage, storeOutput } = node.response;
  const found = schemaErrors(schema ?? true).map((error) => invalid(id, "response.schema", error));
  const otherTools = toolsOf(node).filter((tool) => !isReadTool(tool));
  if (node.readOnly && otherTools.length > 0) {
    found.push(invalid(id, "tools", `A read-only node cannot use ${otherTools.join(", ")}`));
  }
  const shared = capturedContext(node);
  if (!storeOutput && (storage === "artifact" || shared?.capture === "compact")) {
    const message = "An artifact, or compact capture, needs the output to be stored";
    found.push(invalid(id, "response.storeOutput", message));
  }
  if (storeOutput && shared && overlaps(shared.messagesPath, outputPath(id, node))) {
    found.push(invalid(id, "output", `The output overlaps the transcript, ${shared.messagesPath}`));
  }
  return found;
}

function agentWarnings(id: string, node: AgentNode): Diagnostic[] {
  const found: Diagnostic[] = [];
  const warn = (key: string, code: Diagnostic["code"], message: string): void => {
    found.push(warningAt(["nodes", id, key], code, message));
  };
  if (node.purpose === "reviewer" && (node.context.mode ?? "isolated") !== "isolated") {
    warn(
      "context",
      "reviewer-not-isolated",
      "A reviewer that shares a conversation is not independent",
    );
  }
  if (node.purpose === "reviewer" && !node.readOnly) {
    warn("readOnly", "reviewer-not-read-only", "A reviewer should not be able to change the work");
  }
  if (isMutating(node) && node.retry.maxAttempts > 1 && !node.idempotent) {
    warn("retry", "retry-not-idempotent", "A retry may repeat changes that this node already made");
  }
  return found;
}

function verifyErrors(id: string, { check, from, schema }: VerifyNode): Diagnostic[] {
  const found: Diagnostic[] = [];
  if (check !== "research" && from === undefined) {
    found.push(invalid(id, "from", `The check "${check}" needs the path of what to check`));
  }
  if ((check === "artefact") !== (schema !== undefined)) {
    found.push(
      invalid(id, "schema", 'The check "artefact" needs a schema, and no other takes one'),
    );
  }
  const read = typeof schema === "object" ? readSchema(schema) : undefined;
  for (const { pointer, detail } of read && "errors" in read ? read.errors : []) {
    found.push(invalid(id, "schema", `${pointer}: ${detail}`));
  }
  return found;
}

function invalid(id: string, path: string, message: string): Diagnostic {
  return errorAt(["nodes", id, ...path.split(".")], "invalid", message);
}
