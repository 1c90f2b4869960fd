import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives the run one scratch folder, so that no test has to clean up after itself. */
export default function setup() {
  const scratch = mkdtempSync(join(tmpdir(), "proofhouse-test-"));
  process.env.PROOFHOUSE_SCRATCH = scratch;
  // The CLI keeps its logs under the temporary folder.
  process.env.TMPDIR = scratch;
  return () => rmSync(scratch, { recursive: true, force: true });
}
