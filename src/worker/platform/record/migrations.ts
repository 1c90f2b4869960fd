import log from "../../../../migrations/record/0001_log.sql";
import tasks from "../../../../migrations/record/0002_tasks.sql";
import gates from "../../../../migrations/record/0003_gates.sql";
import ci from "../../../../migrations/record/0004_ci.sql";
import research from "../../../../migrations/record/0005_research.sql";
import learnings from "../../../../migrations/record/0006_learnings.sql";
import runs from "../../../../migrations/record/0007_runs.sql";
import receipts from "../../../../migrations/record/0008_receipts.sql";
import collection from "../../../../migrations/record/0009_collection.sql";
import restore from "../../../../migrations/record/0010_restore.sql";
import jobs from "../../../../migrations/record/0011_jobs.sql";
import verdicts from "../../../../migrations/record/0012_verdicts.sql";
import tests from "../../../../migrations/record/0013_tests.sql";
import runAttachments from "../../../../migrations/record/0014_run_attachments.sql";
import ledger from "../../../../migrations/record/0015_ledger.sql";
import ciRunners from "../../../../migrations/record/0016_ci_runners.sql";
import harness from "../../../../migrations/record/0017_harness.sql";
import reviews from "../../../../migrations/record/0018_reviews.sql";
import judge from "../../../../migrations/record/0019_judge.sql";
import waits from "../../../../migrations/record/0020_waits.sql";

export const RECORD_MIGRATIONS = [
  log,
  tasks,
  gates,
  ci,
  research,
  learnings,
  runs,
  receipts,
  collection,
  restore,
  jobs,
  verdicts,
  tests,
  runAttachments,
  ledger,
  ciRunners,
  harness,
  reviews,
  judge,
  waits,
];
