import * as z from "zod";

/** Where the service may send requests. Only an operator or a maintainer ever supplies one. */
export const baseUrlSchema = z
  .url({ protocol: /^https?$/ })
  .max(2048)
  .overwrite((url) => url.replace(/\/+$/, ""));

/** The service's own address. Its pages and cookies start at `/`, so it cannot be under a path. */
export const publicUrlSchema = baseUrlSchema
  .refine((url) => /^https?:\/\/[^/?#@]+$/i.test(url), "Expected a URL with no path")
  .transform((url) => new URL(url).origin);

/** Whether an address leads to whichever machine it is used on. */
export function isLoopback({ hostname }: { hostname: string }): boolean {
  return /^(127(\.\d+){3}|\[?::1\]?|(.+\.)?localhost)$/.test(hostname);
}
