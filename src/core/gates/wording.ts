import { plural } from "../text.ts";

export const NAMED = 5;

/** "a, b, c and 7 more". */
export function listed(names: readonly string[], count = names.length): string {
  const more = count - NAMED;
  return names.slice(0, NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** What a verified change rests on, such as "2 gates passed, 1 gate waived". Empty if on no gate. */
export function grounds(gates: readonly { required: boolean; waived?: true }[]): string {
  const counts = {
    passed: gates.filter(({ required }) => required).length,
    waived: gates.filter(({ waived }) => waived).length,
  };
  return Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([word, count]) => `${plural(count, "gate")} ${word}`)
    .join(", ");
}
