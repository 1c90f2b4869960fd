import type { Problem } from "../../../core/problem.ts";

const TITLES: Record<number, string> = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  409: "Conflict",
  413: "Content Too Large",
  422: "Unprocessable Content",
  429: "Too Many Requests",
  500: "Internal Server Error",
  502: "Bad Gateway",
  503: "Service Unavailable",
  507: "Insufficient Storage",
};

export function problemResponse({ document }: Problem, requestId: string): Response {
  const { status, retry_after } = document;
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (retry_after !== undefined) headers.set("retry-after", String(retry_after));
  const body = { type: "about:blank", title: TITLES[status], ...document, request_id: requestId };
  return new Response(JSON.stringify(body), { status, headers });
}
