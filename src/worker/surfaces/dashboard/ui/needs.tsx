import type { Child } from "hono/jsx";
import { useVisit, withQuery } from "../visit.ts";
import { Prose } from "./text.tsx";

/** Stands where a form would, for a reader whose role may not send it. */
export function NeedsMaintainer({ to }: { to: string }): Child {
  const { actor, url } = useVisit();
  return (
    <p class="hint">
      It takes a maintainer to {to}, and your role is {actor.role}.{" "}
      <a href={withQuery("/sign-in", { next: url.pathname })}>Sign in as one</a>
      <Prose>, or open the link that `npm start` or `proofhouse serve` printed.</Prose>
    </p>
  );
}
