import { hasReached } from "../../../core/gates/reached.ts";
import { gitQueries } from "../../platform/object-store/git-query.ts";

export const taskQueries = gitQueries("tasks", { hasReached });
