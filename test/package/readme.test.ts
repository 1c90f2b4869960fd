// Follows the README and the guide on a fresh clone of HEAD. `npm test` is left to .ci/run, which has just run it.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Checkout } from "../support/checkout.ts";
import { blocksOf, createShop, follow } from "../support/transcript.ts";
import { User } from "../support/user.ts";

test("the README and the guide do what they say", { timeout: 900_000 }, async () => {
  const user = new User();
  const clone = new Checkout(process.cwd()).clone().root;
  const [[start], tries] = blocksOf("README.md", "sh").map((block) => block.trim().split("\n"));
  const init = await user.serve(start, clone);
  expect(await user.type("npm link --ignore-scripts", clone)).toMatchObject({ code: 0 });

  const shop = createShop();
  const reviewer = `#!/bin/sh\necho '{"findings": [], "fixed": []}'\n`;
  writeFileSync(join(user.prefix, "bin", "claude"), reviewer, { mode: 0o755 });
  for (const transcript of blocksOf("docs/getting-started.md", "console")) {
    await follow(user, transcript, shop.root, init.replace(" proofhouse init", ""));
  }

  shop.git("switch", "--quiet", "main");
  for (const command of tries) {
    expect(await user.type(command, shop.root), command).toMatchObject({ code: 0 });
  }
  await follow(user, blocksOf("README.md", "console")[0], shop.root);
});

test("every link in the README and the manual leads somewhere", () => {
  const pages = new Checkout(process.cwd()).git("ls-files", "README.md", "docs/*.md").split("\n");
  for (const page of pages) {
    const links = readFileSync(page, "utf8").match(/(?<=\]\()(?!https?:)[^)\s]+/g) ?? [];
    for (const link of links) {
      const target = new URL(link, `file://${process.cwd()}/${page}`);
      expect(existsSync(target.pathname), `${page}: ${link}`).toBe(true);
      if (!target.hash) continue;
      const headings = readFileSync(target.pathname, "utf8").match(/(?<=^#+ ).*/gm) ?? [];
      const anchors = headings.map(
        (title) =>
          `#${title
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-")}`,
      );
      expect(anchors, `${page}: ${link}`).toContain(target.hash);
    }
  }
});
