import { type Child, createContext, type PropsWithChildren, useContext } from "hono/jsx";
import type { Fields } from "../fields.ts";
import { useVisit } from "../visit.ts";

/** What was typed into the enclosing form, if it was just refused. */
const Typed = createContext<Fields | undefined>(undefined);

interface FormProps {
  action: string;
  /** What the form acts on, when a page has several with one action. */
  subject?: string;
  /** Left out when the form's own buttons are its choices. */
  submit?: string;
  tone?: "primary" | "danger";
}

function useTyped({ action, subject }: FormProps): Fields | undefined {
  const fields = useVisit().refused?.fields;
  return fields?.action === action && fields.subject === subject ? fields : undefined;
}

function idOf({ action, subject = "" }: FormProps): string {
  return `${action}-${subject}`;
}

/** Posts to the page that it is on. With no fields, it is just a button. */
export function Form(props: PropsWithChildren<FormProps>): Child {
  const { action, subject, submit, tone, children } = props;
  return (
    <form id={idOf(props)} method="post" class={children ? "form" : undefined}>
      <input type="hidden" name="action" value={action} />
      {subject && <input type="hidden" name="subject" value={subject} />}
      <Typed value={useTyped(props)}>{children}</Typed>
      {submit && (
        <button type="submit" class={tone}>
          {submit}
        </button>
      )}
    </form>
  );
}

/** A form that stays out of the way until it is asked for, which also makes it a confirmation. */
export function FoldedForm(props: PropsWithChildren<FormProps & { label: string }>): Child {
  return (
    <details id={`fold-${idOf(props)}`} class="folded" open={useTyped(props) !== undefined}>
      <summary class="button">{props.label}</summary>
      <div class="card padded">
        <Form {...props} />
      </div>
    </details>
  );
}

interface FieldProps {
  name: string;
  label: string;
  value?: string;
  hint?: string;
  required?: boolean;
  placeholder?: string;
}

function useValue({ name, value }: FieldProps): string | undefined {
  const typed = useContext(Typed);
  return typed ? typed[name] : value;
}

function Labelled({ label, hint, children }: PropsWithChildren<FieldProps>): Child {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label class="field">
      <span>{label}</span>
      {children}
      {hint && <small>{hint}</small>}
    </label>
  );
}

export function Input(props: FieldProps): Child {
  const { name, required, placeholder } = props;
  return (
    <Labelled {...props}>
      <input
        name={name}
        required={required}
        placeholder={placeholder}
        value={useValue(props)}
        autocomplete="off"
      />
    </Labelled>
  );
}

/** Never filled in again, even after a refusal. */
export function SecretInput(props: FieldProps): Child {
  const { name, required, placeholder } = props;
  return (
    <Labelled {...props}>
      <input
        name={name}
        required={required}
        placeholder={placeholder}
        type="password"
        autocomplete="new-password"
      />
    </Labelled>
  );
}

export function TextArea(props: FieldProps): Child {
  const { name, required, placeholder } = props;
  return (
    <Labelled {...props}>
      <textarea name={name} required={required} placeholder={placeholder} rows={3}>
        {useValue(props)}
      </textarea>
    </Labelled>
  );
}

/** With a placeholder, it can also be left blank. */
export function Select(props: FieldProps & { options: readonly string[] }): Child {
  const { name, options, placeholder } = props;
  const value = useValue(props);
  return (
    <Labelled {...props}>
      <select name={name}>
        {placeholder && <option value="">{placeholder}</option>}
        {options.map((option) => (
          <option value={option} selected={option === value}>
            {option}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

/** Buttons that each send the form with their own value. */
export function Choices({ name, options }: { name: string; options: readonly string[] }): Child {
  return (
    <div class="actions">
      {options.map((option) => (
        <button type="submit" name={name} value={option}>
          {option}
        </button>
      ))}
    </div>
  );
}

export function Checkbox(props: FieldProps): Child {
  return (
    <label class="checkbox">
      <input type="checkbox" name={props.name} value="true" checked={useValue(props) === "true"} />
      {props.label}
    </label>
  );
}
