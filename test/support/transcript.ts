// Follows the commands that a page of the manual shows.

import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { Checkout } from "./checkout.ts";
import type { User } from "./user.ts";

export function blocksOf(page: string, language: string): string[] {
  const block = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms");
  return Array.from(readFileSync(page, "utf8").matchAll(block), ([, text = ""]) => text);
}

/** Types each command, and expects the output under it, with any id for its id and anything for `…`. */
export async function follow(user: User, transcript: string, cwd: string, asRoot = "") {
  for (const step of transcript.split(/^\$ /m).slice(1)) {
    const [, command = "", shown = ""] = /^(.*?)\n(.*)$/s.exec(step) ?? [];
    const { output } = await user.type(command.replace(/^PROOFHOUSE_URL=.*…/, asRoot), cwd);
    const parts = shown
      .split(/^…\n|…/m)
      .map((part) => RegExp.escape(part).replace(/task_[0-9a-f]{16}/g, "task_\\w+"));
    expect(output, command).toMatch(new RegExp(`^${parts.join(".*")}$`, "s"));
  }
}

/** The repository that the manual's examples speak of. */
export function createShop(): Checkout {
  const shop = Checkout.create({
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
    "src/refund.js": "export const refund = (cents) => Math.round(cents);\n",
    "test/refund.test.js": `import assert from "node:assert";
import { test } from "node:test";
import { refund } from "../src/refund.js";

test("keeps whole cents", () => assert.equal(refund(250), 250));
test("rounds half a cent up", () => assert.equal(refund(250.5), 251));
`,
  });
  shop.git("remote", "add", "origin", "git@example.com:acme/shop.git");
  return shop;
}
