import * as z from "zod";
import { objectIdSchema } from "../../core/git/schemas.ts";

export const commitField = objectIdSchema.describe("The full id of a commit");

export const idField = z.string().min(1).max(100);
