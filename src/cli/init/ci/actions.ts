import { textOf } from "../sources.ts";
import { type Need, SETS_UP } from "./job.ts";

type Inputs = Record<string, string | undefined>;

/** Actions that only wrap a command, by their name without its owner. */
const WRAPPERS: [RegExp, (inputs: Inputs) => (string | undefined)[]][] = [
  [/\/golangci-lint-action$/, ({ args }) => ["golangci-lint run", args]],
  [/\/staticcheck-action$/, () => ["staticcheck ./..."]],
  [/^pre-commit\/action$/, ({ extra_args }) => ["pre-commit run", extra_args ?? "--all-files"]],
  [/\/prek-action$/, (inputs) => ["prek run", inputs["extra-args"] ?? "--all-files"]],
  [/\/ruff-action$/, ({ args, src }) => ["ruff", args ?? "check", src]],
  [/^psf\/black$/, ({ options, src }) => ["black", options ?? "--check", src ?? "."]],
  [/\/pyright-action$/, () => ["pyright"]],
  [/\/cargo$/, ({ command, args }) => ["cargo", command, args]],
  [/\/clippy-check$/, ({ args }) => ["cargo clippy", args]],
  [/^actions-rust-lang\/rustfmt$/, () => ["cargo fmt --all --check"]],
  [/^crate-ci\/typos$/, ({ files }) => ["typos", files]],
  [/\/actions-codespell$/, () => ["codespell"]],
  [
    /\/gradle-build-action$|\/setup-gradle$/,
    ({ arguments: tasks }) => [tasks && `./gradlew ${tasks}`],
  ],
  [/\/retry$|xvfb(-action)?$/, ({ command, run }) => [command ?? run]],
];

const SETTING_UP =
  /setup|install|toolchain|cache|checkout|artifact|upload|codecov|coveralls|report|comment|login|harden|changed-files|paths-filter|set-shas|alls-green|disk-space|bootstrap/i;

/** Actions that show a whole job to be about something other than this checkout on this machine. */
const TELLTALES: [RegExp, string][] = [
  [/graalvm/i, "it needs GraalVM"],
  [/emulator|qemu|run-on-arch|emsdk|vmactions|cross-platform-actions/i, "it needs an emulator"],
  [/codeql-action\/(init|analyze)|oss-fuzz|scorecard/i, "it is a security scan that runs in CI"],
  [/codspeed|benchmark/i, "it measures speed"],
  [/download-artifact/i, "it needs files from another job"],
];

export interface Use {
  /** Such as `actions/checkout`, in lower case. */
  action: string;
  version: string;
  inputs: Inputs;
}

export function useOf(uses: string, given: Record<string, unknown>): Use {
  const [action = "", version = ""] = uses.toLowerCase().split("@");
  const inputs = Object.entries(given).map(([key, value]) => [key, textOf(value) || undefined]);
  return { action, version, inputs: Object.fromEntries(inputs) };
}

/** The command that does what an action does, or why there is none. */
export function commandOfAction({ action, inputs }: Use): { script: string; skipped?: string } {
  const words = WRAPPERS.find(([name]) => name.test(action))?.[1](inputs) ?? [];
  const script = words.filter(Boolean).join(" ");
  if (script && inputs["install-only"] !== "true") return { script };
  const isSetUp = SETTING_UP.test(action) || script !== "";
  return { script: "", skipped: isSetUp ? SETS_UP : "it is an action with no command to run here" };
}

/** Why a job that uses these actions has no gates, if that is so. */
export function obstacleAmong(uses: readonly Use[]): string | undefined {
  const checkouts = uses.filter(({ action }) => action === "actions/checkout");
  const isElsewhere = ({ inputs: { repository = "", ref = "", path = "." } }: Use): boolean =>
    /^[\w.-]+\/[\w.-]+$/.test(repository) || /^(main|master)$/.test(ref) || path !== ".";
  if (checkouts.some(isElsewhere)) return "it works on another checkout";
  return TELLTALES.find(([name]) => uses.some(({ action }) => name.test(action)))?.[1];
}

export function needAmong(uses: readonly Use[]): Need | undefined {
  const isNightly = ({ action, version, inputs }: Use): boolean =>
    /rust|toolchain/.test(action) && (inputs.toolchain ?? version).startsWith("nightly");
  return uses.some(isNightly) ? "nightly" : undefined;
}
