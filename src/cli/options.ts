import { InvalidArgumentError, Option } from "@commander-js/extra-typings";

export const jsonOption = new Option("--json", "print the API's document");
export const cursorOption = new Option("--cursor <cursor>", "go on from an earlier page");

export function positiveInteger(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a whole number, 1 or more.");
}
