import type { Child, PropsWithChildren } from "hono/jsx";
import { Icon, type Shape } from "./status.tsx";
import { count } from "./text.tsx";

const MAX_PATHS_SHOWN = 12;

function Pairs({ of, look }: { of: Record<string, Child>; look: string }): Child {
  const given = Object.entries(of).filter(([, value]) => value);
  return (
    <dl class={look}>
      {given.map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Named values. Those that are absent are left out. */
export function Facts({ of }: { of: Record<string, Child> }): Child {
  return <Pairs of={of} look="facts" />;
}

/** A few numbers, in large type. */
export function Figures({ of }: { of: Record<string, Child> }): Child {
  return <Pairs of={of} look="card figures" />;
}

interface GlanceProps {
  id?: string;
  shape: Shape;
  title: string;
  aside?: Child;
}

/** The one thing that a page most has to say. */
export function Glance(props: PropsWithChildren<GlanceProps>): Child {
  const { id = "glance", shape, title, aside, children } = props;
  return (
    <div id={id} class={`glance ${shape}`}>
      <Icon shape={shape} />
      <div class="glance-body">
        <h2 aria-live="polite">{title}</h2>
        {children}
      </div>
      {aside}
    </div>
  );
}

export function Paths({ paths }: { paths: readonly string[] }): Child {
  const more = paths.length - MAX_PATHS_SHOWN;
  return (
    <ul class="paths">
      {paths.slice(0, MAX_PATHS_SHOWN).map((path) => (
        <li class="code">{path}</li>
      ))}
      {more > 0 && <li class="muted">and {count(more)} more</li>}
    </ul>
  );
}

export function Command({ children }: { children: string }): Child {
  return <code class="command">{children}</code>;
}

/** What stands in for an empty list: the command that fills it. */
export function Empty({ command, children }: PropsWithChildren<{ command?: string }>): Child {
  return (
    <div class="empty">
      <p>{children}</p>
      {command && <Command>{command}</Command>}
    </div>
  );
}

/** Long text that keeps its own line breaks, and that a keyboard can scroll. */
export function Output({ label, children }: { label: string; children: Child }): Child {
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for controls
    <pre class="output" tabindex={0} role="group" aria-label={label}>
      {children}
    </pre>
  );
}
