import * as z from "zod";

/** Where the service may send requests. Only an operator or a maintainer ever supplies one. */
export const baseUrlSchema = z
  .url({ protocol: /^https?$/ })
  .max(2048)
  .overwrite((url) => url.replace(/\/+$/, ""));

/** Whether an address leads to whichever machine it is used on. */
export function isLoopback({ hostname }: { hostname: string }): boolean {
  return /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/.test(hostname);
}
