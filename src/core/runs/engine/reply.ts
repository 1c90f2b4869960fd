import { sha256Hex } from "../../digest.ts";
import { parseJson } from "../../json.ts";
import { byteLength } from "../../text.ts";
import type { Failure } from "../failure.ts";
import { schemaViolations } from "../format/json-schema.ts";
import { type AgentNode, replyFormat } from "../format/node.ts";
import { cutText } from "../values.ts";
import { maxReplyBytes } from "./assignment.ts";

type Reading = { value: unknown } | { failure: Failure };

/** Not read as Markdown, since models also open a fence in the middle of a line. */
const OPENING_FENCE = /(`{3,}|~{3,})[ \t]*(?:[a-z][\w-]*(?=[ \t]*\r?\n)|json\w?)?/i;

/** The value that an agent's reply gives its node, or what is wrong with it. */
export function readReply(node: AgentNode, reply: string, uri: string): Reading {
  const bytes = byteLength(reply);
  if (bytes > maxReplyBytes(node)) {
    const message = `The reply has ${bytes} bytes; maxBytes is ${maxReplyBytes(node)}.`;
    return { failure: { code: "OUTPUT_LIMIT", message, retryable: false } };
  }
  if (reply.trim() === "") return retry("EMPTY_OUTPUT", "The reply was empty.");

  const isJson = replyFormat(node) === "json";
  const reading = isJson ? readJson(reply) : { value: reply };
  if ("failure" in reading) return reading;

  const { schema, storage, mediaType, previewBytes } = node.response;
  const violations = schema === undefined ? [] : schemaViolations(schema, reading.value);
  if (violations.length > 0) {
    return retry("SCHEMA_MISMATCH", `The reply breaks the schema:\n${violations.join("\n")}`);
  }
  if (storage === "state") return reading;
  const artifact = {
    kind: "artifact",
    uri,
    mediaType: mediaType ?? (isJson ? "application/json" : "text/plain"),
    bytes,
    sha256: sha256Hex(reply),
    preview: cutText(reply, previewBytes),
  };
  return { value: artifact };
}

/**
 * The block runs from the first fence to the last, so one inside a JSON string does no harm. Two
 * blocks then fail to parse, as they should: either might be a quoted example.
 */
function readJson(reply: string): Reading {
  const whole = tryJson(reply, "The reply");
  const opening = OPENING_FENCE.exec(reply);
  if ("value" in whole || !opening) return whole;
  const block = reply.slice(opening.index + opening[0].length, reply.lastIndexOf(opening[1] ?? ""));
  return tryJson(block, "What the reply's fences hold");
}

function tryJson(text: string, subject: string): Reading {
  try {
    // Stored as JSON and read back, 1e999 would turn from Infinity into null in mid-run.
    return { value: JSON.parse(JSON.stringify(parseJson(text.trim(), subject))) };
  } catch (error) {
    return retry("INVALID_JSON", (error as Error).message);
  }
}

function retry(code: string, message: string): Reading {
  return { failure: { code, message, retryable: true } };
}
