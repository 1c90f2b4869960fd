import { win32 } from "node:path";
import { expect, test } from "vitest";
import { nativePath } from "../../../src/cli/hooks/event.ts";

test.each(["/c:/code/shop", "/C:/code/shop", "c:\\code\\shop"])(
  "on Windows, %s is on C:",
  (path) => {
    const resolved = win32.resolve("d:\\elsewhere", nativePath(path, "win32"));
    expect(resolved.toLowerCase()).toBe("c:\\code\\shop");
  },
);

test("elsewhere, a folder may be called `c:`", () => {
  expect(nativePath("/c:/code/shop", "linux")).toBe("/c:/code/shop");
});
