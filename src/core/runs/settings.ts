import * as z from "zod";
import { modelSettingsSchema } from "../models/settings.ts";
import { limitsSchema } from "./limits.ts";

export const scoreSchema = z.number().min(0).max(1);

export const runSettings = {
  model: modelSettingsSchema.prefault({}),
  ceilings: limitsSchema.partial().prefault({}).describe("Limits that no graph can raise"),
  review: z.strictObject({ threshold: scoreSchema.default(0.8) }).prefault({}),
};
