// Turns a group's form into a merge patch that holds only what its sender meant to change.

import type { SettingsView } from "../../../../api/repos.ts";
import { Problem } from "../../../../core/problem.ts";
import { valueAt } from "../../../../core/runs/paths.ts";
import { mergePatch, SECRET_SETTINGS, type Settings } from "../../../../core/settings.ts";
import { type Fields, originalOf } from "../fields.ts";
import type { Group, Setting } from "./groups.ts";

/** The checkbox by which a sender agrees that a secret goes. */
export const DROP_SECRET = "drop_secret";

/** A setting's value as its field holds it. A flag that is off is a blank. */
export function textOf(settings: unknown, { path }: Setting): string {
  const value = valueAt(settings, path);
  return value === false ? "" : [value ?? []].flat().join("\n");
}

/** A blank field resets its setting, but keeps a secret. */
export function patchOf(
  { settings }: Group,
  fields: Fields,
  now: SettingsView,
): Record<string, unknown> {
  const shown = (setting: Setting): string => {
    const original = fields[originalOf(setting.path)];
    return original === undefined ? textOf(now, setting) : original.slice(1);
  };
  const edited = settings.filter((setting) =>
    setting.type === "secret"
      ? fields[setting.path] !== undefined
      : (fields[setting.path] ?? "") !== shown(setting),
  );
  const overtaken = edited.filter(
    (setting) => ![shown(setting), fields[setting.path] ?? ""].includes(textOf(now, setting)),
  );
  if (overtaken.length > 0) throw changedMeanwhile(overtaken, now);

  const sections = new Map<string, unknown>();
  for (const setting of edited) {
    const value = parseSetting(setting, fields[setting.path]);
    const [section = "", key] = setting.path.split(".");
    sections.set(section, key ? { ...(sections.get(section) ?? {}), [key]: value } : value);
  }
  const patch = Object.fromEntries(sections);
  if (!fields[DROP_SECRET]) refuseLostSecret(patch, fields, now);
  return patch;
}

function changedMeanwhile(settings: Setting[], now: SettingsView): Problem {
  const errors = settings.map((setting) => ({
    pointer: `/${setting.path.replace(".", "/")}`,
    detail: `It is now ${JSON.stringify(textOf(now, setting))}`,
  }));
  const detail = "Someone changed this since you opened the page. Save again to replace it.";
  return Problem.conflict("setting-changed", detail, { errors });
}

/** The service drops a secret when the place that it is sent to changes. */
function refuseLostSecret(patch: unknown, fields: Fields, now: SettingsView): void {
  const after = mergePatch(now, patch) as Settings;
  for (const { section, key, sentTo } of SECRET_SETTINGS) {
    const name = `${section}.${key}`;
    if (!now.secrets.includes(name) || fields[name] || sentTo(now) === sentTo(after)) continue;
    const errors = [
      { pointer: `/${section}/${key}`, detail: "Enter a new one, or agree to delete it" },
    ];
    const detail =
      "Nothing was saved. This would delete a secret, which goes only where it was meant for.";
    throw Problem.conflict("secret-dropped", detail, { errors });
  }
}

function parseSetting({ type }: Setting, text: string | undefined): unknown {
  if (type === "flag") return text === "true";
  if (text === undefined) return null;
  if (type === "list") return text.split(/\s*\n\s*/);
  return type === "number" ? Number(text) : text;
}
