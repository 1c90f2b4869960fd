import type { Child } from "hono/jsx";

const DISC = "M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1z";
const RING = "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8z";

/** Each has an outline of its own, so that none depends on its colour. */
const SHAPES = {
  pass: { solid: DISC, cut: "m5 8.2 2.1 2.1L11 6" },
  fail: {
    solid:
      "M3 1.5h10A1.5 1.5 0 0 1 14.5 3v10a1.5 1.5 0 0 1-1.5 1.5H3A1.5 1.5 0 0 1 1.5 13V3A1.5 1.5 0 0 1 3 1.5z",
    cut: "m5.6 5.6 4.8 4.8m0-4.8-4.8 4.8",
  },
  warn: {
    solid: "M6.9 1.7a1.3 1.3 0 0 1 2.2 0l6.3 11a1.3 1.3 0 0 1-1.1 1.9H1.7a1.3 1.3 0 0 1-1.1-1.9z",
    cut: "M8 5.8v3.4M8 11.9v.1",
  },
  blocked: { line: `${RING}m-4.3 1.9 8.6 8.6` },
  waiting: { line: `${RING}M8 4.8V8l2.2 1.4` },
  unknown: { line: "M8 1 15 8 8 15 1 8zM8 5.3v3M8 10.7v.1" },
  running: { line: RING, solid: "M8 4a4 4 0 0 1 0 8z" },
  person: {
    solid: "M3 2h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H8l-4 3v-3H3a2 2 0 0 1-2-2V4a2 2 0 0 1 2-2z",
    cut: "M4.8 7h.1M8 7h.1M11.2 7h.1",
  },
  noted: { line: RING, solid: "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5z" },
  none: { line: "M4 8h8" },
};
export type Shape = keyof typeof SHAPES;

const WORDS: Record<Shape, string[]> = {
  pass: [
    "pass",
    "verified",
    "closed",
    "completed",
    "approved",
    "proceed",
    "holds",
    "accepted",
    "fixed",
  ],
  fail: ["fail", "failed", "refused", "altered", "changes-requested", "blocking"],
  warn: [
    "stale",
    "owed",
    "waived",
    "major",
    "open",
    "partial",
    "flaky",
    "revise",
    "best-effort",
    "review-unavailable",
  ],
  blocked: ["blocked"],
  waiting: ["queued", "waiting", "unverified", "handed_over"],
  unknown: ["unknown", "unavailable"],
  running: ["running", "active"],
  person: ["interrupted", "proposed", "ask", "explained"],
  noted: ["counted"],
  none: [],
};

const SHAPE_OF = new Map(
  Object.entries(WORDS).flatMap(([shape, words]) => words.map((word) => [word, shape as Shape])),
);

export function shapeOf(status: string): Shape {
  return SHAPE_OF.get(status) ?? "none";
}

/** The drawings that every icon on a page refers to. */
export function Shapes(): Child {
  return (
    <svg class="shapes" aria-hidden="true">
      {Object.entries(SHAPES).map(([shape, layers]) => (
        <symbol id={`shape-${shape}`} viewBox="0 0 16 16">
          {Object.entries(layers).map(([layer, outline]) => (
            <path class={layer} d={outline} />
          ))}
        </symbol>
      ))}
    </svg>
  );
}

export function Icon({ shape }: { shape: Shape }): Child {
  return (
    <svg class={`icon ${shape}`} aria-hidden="true">
      <use href={`#shape-${shape}`} />
    </svg>
  );
}

/** A status as the API words it, with its shape. */
export function Status({ is, shape = shapeOf(is) }: { is: string; shape?: Shape }): Child {
  return (
    <span class={`status ${shape}`}>
      <Icon shape={shape} />
      {is.replaceAll("_", " ")}
    </span>
  );
}
