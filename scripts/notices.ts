import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|notice|copying)/i;
const RULE = `\n\n${"-".repeat(80)}\n\n`;

/** Gathers the licences of the packages that these bundled files come from. */
export function writeNotices(bundledFiles: readonly string[], outfile: string): void {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  const heading = "Proofhouse's package holds code from these packages, under these terms.";
  writeFileSync(outfile, `${[heading, ...notices].join(RULE)}\n`);
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license, homepage } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder)
    .filter((file) => LICENCE_FILE.test(file))
    .map(read);
  const title = `${name} ${version} (${license ?? "see below"})`;
  return [title, homepage, ...texts].filter(Boolean).join("\n\n");
}
