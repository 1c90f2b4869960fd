import type { Context } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import type { CookieOptions } from "hono/utils/cookie";

/** `notice` carries a form's confirmation across its redirect, and `github` a sign-in under way. */
type Name = "session" | "notice" | "github";

/**
 * Lax and not Strict, or the commit status's link would always land on the sign-in page. Over
 * HTTPS the `__Host-` prefix keeps a sibling domain from planting one.
 */
function optionsFor(c: Context): CookieOptions {
  const prefix = c.req.url.startsWith("https:") ? "host" : undefined;
  return { prefix, path: "/", httpOnly: true, sameSite: "Lax" };
}

/** Browsers share cookies between a host's ports, and two local services must not share one. */
function fullName(c: Context, name: Name): string {
  return ["proofhouse", name, new URL(c.req.url).port].filter(Boolean).join("-");
}

export function readCookie(c: Context, name: Name): string | undefined {
  return getCookie(c, fullName(c, name), optionsFor(c).prefix);
}

export function writeCookie(c: Context, name: Name, value: string, expires?: Date): void {
  setCookie(c, fullName(c, name), value, { ...optionsFor(c), expires });
}

/** Reads a cookie and removes it. */
export function takeCookie(c: Context, name: Name): string | undefined {
  const value = readCookie(c, name);
  if (value !== undefined) deleteCookie(c, fullName(c, name), optionsFor(c));
  return value;
}
