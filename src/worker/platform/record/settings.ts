import type { SettingsView } from "../../../api/repos.ts";
import type { Actor } from "../../../core/actor.ts";
import { Cache } from "../../../core/cache.ts";
import { KIB } from "../../../core/limits.ts";
import {
  mergePatch,
  SECRET_SETTINGS,
  type Settings,
  settingsSchema,
} from "../../../core/settings.ts";
import { validate } from "../../../core/validation.ts";
import type { Journal } from "./event-log.ts";
import { SecretStore } from "./secrets.ts";
import type { RecordContext } from "./store.ts";

interface SettingEvents {
  /** All that has been chosen so far. Defaults stay out, so a later release can improve them. */
  "settings.changed": unknown;
}

export class SettingStore {
  static readonly calls = {
    name: "settings",
    reads: ["get", "view"],
    writes: ["update"],
  } as const;

  readonly #context: RecordContext;
  readonly #journal: Journal<SettingEvents>;
  /** Every verdict reads the settings. The key is their text, so a rollback leaves nothing stale. */
  readonly #parsed = new Cache<Settings>(KIB);

  constructor(context: RecordContext) {
    this.#context = context;
    this.#journal = context.log.journal<SettingEvents>({
      "settings.changed": ({ data }) => {
        context.db.run(
          "INSERT OR REPLACE INTO settings (id, document) VALUES (1, ?)",
          JSON.stringify(data),
        );
      },
    });
  }

  get(): Settings {
    const text = this.#chosen();
    return (
      this.#parsed.get(text) ?? this.#parsed.set(text, settingsSchema.parse(JSON.parse(text)), 0)
    );
  }

  view(): SettingsView {
    return { ...this.get(), secrets: this.#context.store(SecretStore).names() };
  }

  /** `sealed` holds the patch's secrets by name, with `null` for one to remove. */
  update(actor: Actor, patch: unknown, sealed: ReadonlyMap<string, string | null>): SettingsView {
    const before = this.get();
    const chosen = mergePatch(JSON.parse(this.#chosen()), patch);
    const after = validate(settingsSchema, chosen, "The settings patch");
    this.#journal.append("settings.changed", actor, chosen);

    for (const { section, key, sentTo } of SECRET_SETTINGS) {
      const name = `${section}.${key}`;
      if (sealed.has(name) || sentTo(before) !== sentTo(after)) {
        this.#context.store(SecretStore).set(actor, name, sealed.get(name) ?? null);
      }
    }
    return this.view();
  }

  /** As JSON. */
  #chosen(): string {
    const row = this.#context.db.first<{ document: string }>("SELECT document FROM settings");
    return row?.document ?? "{}";
  }
}
