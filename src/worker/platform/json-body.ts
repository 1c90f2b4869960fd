import { parseJson } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";

// Strict, because bytes that are replaced would be stored, or matched, as other text.
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });

/** Read whatever the Content-Type says: `curl -d` calls everything a form. */
export function jsonBody(bytes: Uint8Array): unknown {
  if (bytes.length === 0) return {};
  let text: string;
  try {
    text = decoder.decode(bytes);
  } catch {
    throw Problem.unreadable("invalid-json", "The body is not UTF-8.");
  }
  return parseJson(text, "The body");
}
