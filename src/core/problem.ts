import type { ProblemCode } from "./problem-codes.ts";

/** One thing wrong with a request, at an RFC 6901 pointer into it. */
export interface FieldError {
  pointer: string;
  detail: string;
  line?: number;
}

export interface ProblemMembers {
  errors?: FieldError[];
  /** The git objects that an `objects-missing` problem asks for. */
  missing?: string[];
  /** Seconds, for `rate-limited`. */
  retry_after?: number;
}

export interface ProblemDocument extends ProblemMembers {
  status: number;
  code: ProblemCode;
  detail: string;
}

/**
 * A request that cannot be answered (RFC 9457). A refused claim is not one: that is a verdict.
 * `code` is stable; `detail` names the cause and, where there is one, the fix.
 */
export class Problem extends Error {
  readonly document: ProblemDocument;

  constructor(document: ProblemDocument) {
    super(document.detail);
    this.document = document;
  }

  static unreadable = withStatus(400);
  static unauthenticated = withStatus(401);
  static forbidden = withStatus(403);
  static notFound = withStatus(404);
  static conflict = withStatus(409);
  static tooLarge = withStatus(413);
  static invalid = withStatus(422);
  static tooMany = withStatus(429);
  static upstream = withStatus(502);
  static unavailable = withStatus(503);
  static noRoom = withStatus(507);
}

function withStatus(status: number) {
  return (code: ProblemCode, detail: string, members?: ProblemMembers): Problem =>
    new Problem({ status, code, detail, ...members });
}

/** For `catch`: takes a problem with this status or code as "there is none", and rethrows the rest. */
export function tolerate(expected: number | ProblemCode): (error: unknown) => undefined {
  return (error) => {
    const { status, code } = error instanceof Problem ? error.document : {};
    if (expected === status || expected === code) return undefined;
    throw error;
  };
}

export function pointerTo(path: readonly PropertyKey[]): string {
  return path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}
