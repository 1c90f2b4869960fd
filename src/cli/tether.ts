import { spawn, spawnSync } from "node:child_process";
import type { Socket } from "node:net";
import { onExit } from "signal-exit";

/** Whether a child can lead a process group of its own, by being spawned `detached`. */
export const HAS_GROUPS = process.platform !== "win32";

/** Waits for its input to close, which even `kill -9` of this process brings about. */
const REAPER = 'read _; kill -TERM "$1" && sleep "$2" && kill -KILL "$1"';

export interface Tether {
  /** Ends the processes now: politely, and then by force. */
  end(): void;
  /** Call when the child has exited. What it left in its group still ends with this process. */
  release(): void;
}

interface TetherOptions {
  /** Whether to end the whole group that the child leads. */
  group: boolean;
  /** How long it may take to clean up after SIGTERM. */
  graceSeconds: number;
}

/** Sees to it that a child ends when this process does, however that ends. */
export function tether(pid: number, { group, graceSeconds }: TetherOptions): Tether {
  if (!HAS_GROUPS) {
    const end = (): void => void spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    return { end, release: onExit(end) };
  }
  const target = group ? -pid : pid;
  const args = ["-c", REAPER, "proofhouse-reaper", String(target), String(graceSeconds)];
  const reaper = spawn("/bin/sh", args, {
    cwd: "/",
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  reaper.unref();
  (reaper.stdin as Socket).unref();
  return {
    end: () => reaper.stdin.destroy(),
    release() {
      // An id that is free may be given to another process.
      if (!isAlive(target)) reaper.kill();
    },
  };
}

function isAlive(id: number): boolean {
  try {
    return process.kill(id, 0);
  } catch {
    return false;
  }
}
