import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { basename } from "node:path";
import { tether } from "../tether.ts";

/**
 * Miniflare plays each Cloudflare service in an isolate of its own, about eighteen in all, and V8
 * lets every one hoard garbage as if it had the machine to itself. These have them collect early.
 */
const V8_FLAGS = [
  "--max-semi-space-size=2",
  "--initial-old-space-size=4",
  "--heap-growing-percent=30",
];

/** What workerd says whenever it is given a V8 flag. It costs a fifth of a second at start. */
const FLAGS_NOTICE = "bootstrap compile cache failed its compatibility check";

/** Miniflare takes flags only from the environment. Any that are there already win. */
export function tuneRuntime(): void {
  const given = process.env.MINIFLARE_WORKERD_V8_FLAGS || [];
  process.env.MINIFLARE_WORKERD_V8_FLAGS = V8_FLAGS.concat(given).join(" ");
}

export function relayLog({ level, message }: { level: string; message: string }): void {
  if (message.includes(FLAGS_NOTICE)) return;
  if (level === "error" || level === "warn") console.error(message);
  else console.log(message);
}

/** Miniflare ends workerd on its way out, but has no way out of `kill -9`, and hides its id. */
export function tetherRuntime(): void {
  subscribe("child_process", (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once("spawn", () => {
      if (!child.pid || !basename(child.spawnfile).startsWith("workerd")) return;
      child.once("exit", tether(child.pid, { group: false, graceSeconds: 0 }).release);
    });
  });
}
