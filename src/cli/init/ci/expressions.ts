import { data, Evaluator, type Expr, Lexer, Parser } from "@actions/expressions";
import type { ContextAccess, FunctionCall, IndexAccess, Logical } from "@actions/expressions/ast";
import { truthy } from "@actions/expressions/result";
import { type Mapping, textOf } from "../sources.ts";
import { CI_VALUE } from "./job.ts";

const EXPRESSION = /\$\{\{(.*?)\}\}/gs;
const CONTEXTS = "env github inputs job jobs matrix needs runner secrets steps strategy vars";
const STATUSES = { always: true, success: true, failure: false, cancelled: false };
const FUNCTIONS = [...Object.keys(STATUSES), "hashFiles"].map((name) => ({
  name,
  minArgs: 0,
  maxArgs: 255,
}));
/** In these, a key that is absent is null. In the others it is one that we cannot know. */
const COMPLETE = new Set(["matrix", "inputs", "env"]);

const BRANCH = "refs/pull/1/merge";
/** An ordinary pull request: no label, no draft, and nothing has failed so far. */
const GITHUB = {
  event_name: "pull_request",
  ref: BRANCH,
  ref_name: "1/merge",
  ref_type: "branch",
  actor: "someone",
  workspace: ".",
  event: {
    action: "synchronize",
    label: { name: "" },
    inputs: null,
    head_commit: null,
    pull_request: { draft: false, merged: false, labels: [], user: { login: "someone" } },
  },
};

/** The values of a workflow's expressions, as far as they can be known without a run. */
export class Scope {
  readonly #contexts: Mapping;
  #dictionary?: data.Dictionary;

  constructor(contexts: Mapping = { github: GITHUB, matrix: {}, inputs: {}, env: {} }) {
    this.#contexts = contexts;
  }

  with(contexts: Mapping): Scope {
    return new Scope({ ...this.#contexts, ...contexts });
  }

  /** Whether an `if` holds; `undefined` if only a run can tell. */
  holds(condition: unknown): boolean | undefined {
    const text = textOf(condition)?.trim();
    if (!text) return true;
    const value = this.#evaluate(soleExpression(text) ?? text);
    return value && truthy(value);
  }

  /** Text with its expressions filled in. */
  text(template: unknown): string {
    return (textOf(template) ?? "").replace(
      EXPRESSION,
      (_, source) => this.#evaluate(source)?.coerceString() ?? CI_VALUE,
    );
  }

  /** The same for a value of any type, which one expression alone can also give. */
  value(template: unknown): unknown {
    if (typeof template !== "string") return template;
    const source = soleExpression(template.trim());
    const value = source === undefined ? undefined : this.#evaluate(source);
    return value ? JSON.parse(JSON.stringify(value, data.replacer)) : this.text(template);
  }

  values(templates: Mapping): Mapping {
    const entries = Object.entries(templates);
    return Object.fromEntries(entries.map(([key, value]) => [key, this.value(value)]));
  }

  #evaluate(source: string): data.ExpressionData | undefined {
    this.#dictionary ??= JSON.parse(JSON.stringify(this.#contexts), data.reviver);
    try {
      const tokens = new Lexer(source).lex().tokens;
      const expression = new Parser(tokens, CONTEXTS.split(" "), FUNCTIONS).parse();
      return new Foresight(expression, this.#dictionary as data.Dictionary).evaluate();
    } catch {
      // It is `Unknown`, or it is malformed and GitHub would not run the workflow either.
      return undefined;
    }
  }
}

function soleExpression(text: string): string | undefined {
  const [first, ...others] = text.matchAll(EXPRESSION);
  return first?.[0] === text && others.length === 0 ? first[1] : undefined;
}

class Unknown extends Error {}

/** GitHub's own evaluator, made to throw at a value that only a run has instead of giving null. */
class Foresight extends Evaluator {
  readonly #contexts: data.Dictionary;

  constructor(expression: Expr, contexts: data.Dictionary) {
    super(expression, contexts);
    this.#contexts = contexts;
  }

  override visitContextAccess(access: ContextAccess): data.ExpressionData {
    if (!this.#contexts.get(access.name.lexeme)) throw new Unknown();
    return super.visitContextAccess(access);
  }

  override visitIndexAccess(access: IndexAccess): data.ExpressionData {
    const value = super.visitIndexAccess(access);
    if (value.coerceString().includes(CI_VALUE)) throw new Unknown();
    if (value.kind !== data.Kind.Null || COMPLETE.has(contextOf(access))) return value;
    const parent = this.eval(access.expr);
    const key = this.eval(access.index).coerceString();
    if (parent instanceof data.Dictionary && !parent.get(key)) throw new Unknown();
    return value;
  }

  override visitFunctionCall(call: FunctionCall): data.ExpressionData {
    const name = call.functionName.lexeme.toLowerCase();
    if (name === "hashfiles") throw new Unknown();
    if (!Object.hasOwn(STATUSES, name)) return super.visitFunctionCall(call);
    return new data.BooleanData(STATUSES[name as keyof typeof STATUSES]);
  }

  /** `unknown && false` is false all the same, and `secret || 'default'` is its default here. */
  override visitLogical({ operator, args }: Logical): data.ExpressionData {
    const decides = operator.lexeme === "||";
    let last: data.ExpressionData | undefined;
    let isKnown = true;
    for (const argument of args) {
      try {
        last = this.eval(argument);
        if (truthy(last) === decides) return last;
      } catch (error) {
        if (!(error instanceof Unknown)) throw error;
        isKnown = false;
      }
    }
    if (!isKnown || !last) throw new Unknown();
    return last;
  }
}

function contextOf(expression: Expr): string {
  if ("index" in expression) return contextOf((expression as IndexAccess).expr);
  return "name" in expression ? (expression as ContextAccess).name.lexeme.toLowerCase() : "";
}
