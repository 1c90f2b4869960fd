import { type Child, createContext, type PropsWithChildren, useContext } from "hono/jsx";
import { randomHex } from "../../../../core/digest.ts";
import { fieldNameOf, originalOf } from "../fields.ts";
import { type Refusal, useVisit } from "../visit.ts";

/** The enclosing form's refusal, if it was just refused. */
const Typed = createContext<Refusal | undefined>(undefined);

interface FormProps {
  action: string;
  /** What the form acts on, when a page has several with one action. */
  subject?: string;
  /** For a page's only form of this action, so that it is the same form when its subject changes. */
  sole?: boolean;
  /** Left out when the form's own buttons are its choices. */
  submit?: string;
  tone?: "primary" | "danger";
}

function useRefusal({ action, subject, sole }: FormProps): Refusal | undefined {
  const { refused } = useVisit();
  const isThis = refused?.fields.action === action && (sole || refused.fields.subject === subject);
  return isThis ? refused : undefined;
}

function idOf({ action, subject = "", sole }: FormProps): string {
  return sole ? action : `${action}-${subject}`;
}

/** Posts to the page that it is on. With no fields, it is just a button. */
export function Form(props: PropsWithChildren<FormProps>): Child {
  const { action, subject, submit, tone, children } = props;
  return (
    <form id={idOf(props)} method="post" class={children ? "form" : undefined}>
      <input type="hidden" name="action" value={action} />
      {subject && <input type="hidden" name="subject" value={subject} />}
      <input type="hidden" name="once" value={randomHex(8)} />
      <Typed value={useRefusal(props)}>{children}</Typed>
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
    <details id={`fold-${idOf(props)}`} class="folded" open={useRefusal(props) !== undefined}>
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

/** After a refusal, a field holds what was typed, and tells the page's banner what it is called. */
function useValue({ name, label, value }: FieldProps): string | undefined {
  const refusal = useContext(Typed);
  refusal?.labels.set(name, label);
  return refusal ? refusal.fields[name] : value;
}

function useInvalid({ name }: { name: string }): "true" | undefined {
  const errors = useContext(Typed)?.problem.errors;
  return errors?.some(({ pointer }) => fieldNameOf(pointer) === name) ? "true" : undefined;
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

/** What a field held when its page was made. */
export function Original({ name, value }: { name: string; value: string }): Child {
  const refusal = useContext(Typed);
  const field = originalOf(name);
  // After a conflict the reader has been told the new value, and may save over it.
  const isKept = refusal && !(useInvalid({ name }) && refusal.problem.code === "setting-changed");
  return (
    <input type="hidden" name={field} value={(isKept && refusal.fields[field]) || `=${value}`} />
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
        aria-invalid={useInvalid(props)}
        autocomplete="off"
      />
    </Labelled>
  );
}

/** Never sent back to the browser, so after a refusal it must be typed again. */
export function SecretInput(props: FieldProps): Child {
  const { name, placeholder } = props;
  const wasTyped = useValue({ ...props, value: undefined }) !== undefined;
  const required = props.required || wasTyped;
  return (
    <Labelled {...props} hint={wasTyped ? "This was not saved. Enter it again." : props.hint}>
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
      <textarea
        name={name}
        required={required}
        placeholder={placeholder}
        rows={3}
        aria-invalid={useInvalid(props)}
      >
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
      <select name={name} aria-invalid={useInvalid(props)}>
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
