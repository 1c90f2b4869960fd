import type { Child } from "hono/jsx";
import type { FileDiff } from "../../../../core/harness/diffs.ts";
import { Output } from "./values.tsx";

export function Diff({ path, hunks, omitted }: FileDiff): Child {
  return (
    <div class="diff">
      <code>{path}</code>
      {omitted ? (
        <p class="muted">Not shown: {omitted}.</p>
      ) : (
        <Output label={`Changes to ${path}`}>
          {hunks.map(({ newStart, lines }) => [
            <span class="muted">{`line ${newStart}\n`}</span>,
            ...lines.map(diffLine),
          ])}
        </Output>
      )}
    </div>
  );
}

function diffLine(line: string): Child {
  if (line.startsWith("+")) return <ins>{`${line}\n`}</ins>;
  return line.startsWith("-") ? <del>{`${line}\n`}</del> : `${line}\n`;
}
