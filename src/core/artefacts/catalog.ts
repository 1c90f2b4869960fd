import getShitDonePlan from "../../../schemas/artefacts/get-shit-done-plan.json" with {
  type: "json",
};
import getShitDoneSummary from "../../../schemas/artefacts/get-shit-done-summary.json" with {
  type: "json",
};
import getShitDoneValidation from "../../../schemas/artefacts/get-shit-done-validation.json" with {
  type: "json",
};
import getShitDoneVerification from "../../../schemas/artefacts/get-shit-done-verification.json" with {
  type: "json",
};
import gsdSliceSummary from "../../../schemas/artefacts/gsd-slice-summary.json" with {
  type: "json",
};
import gsdTaskSummary from "../../../schemas/artefacts/gsd-task-summary.json" with { type: "json" };
import gsdValidation from "../../../schemas/artefacts/gsd-validation.json" with { type: "json" };
import plan from "../../../schemas/artefacts/plan.json" with { type: "json" };
import projectSummary from "../../../schemas/artefacts/project-summary.json" with { type: "json" };
import summary from "../../../schemas/artefacts/summary.json" with { type: "json" };
import validation from "../../../schemas/artefacts/validation.json" with { type: "json" };
import verification from "../../../schemas/artefacts/verification.json" with { type: "json" };
import { compileGlobs, type PathMatcher } from "../glob.ts";
import { Problem } from "../problem.ts";
import type { ArtefactSchema } from "./schema.ts";

// A hook asks this module about every file that an agent writes, so it loads no parser and no zod.

/** A test validates these, which spares every command the cost of doing so. */
export const BUILT_IN_SCHEMAS = [
  verification,
  validation,
  plan,
  summary,
  projectSummary,
  gsdValidation,
  gsdTaskSummary,
  gsdSliceSummary,
  getShitDoneVerification,
  getShitDoneValidation,
  getShitDonePlan,
  getShitDoneSummary,
] as readonly ArtefactSchema[];

export const OWN_SCHEMAS_FOLDER = ".proofhouse/schemas";

export interface SchemaSummary {
  name: string;
  artifact: string | null;
  description: string | null;
  required_frontmatter: string[];
  files: string[];
}

/** The schemas in force: a repository's own, then the built-in ones that those do not replace. */
export class Catalog {
  readonly schemas: readonly ArtefactSchema[];
  readonly #matchers = new Map<ArtefactSchema, PathMatcher>();

  constructor(own: readonly ArtefactSchema[] = []) {
    const replacements = own.map((schema) => {
      const replaced = BUILT_IN_SCHEMAS.find(({ name }) => name === schema.name);
      if (!replaced || schema.files) return schema;
      const { files, exclude, ending } = replaced;
      return { files, exclude, ending, ...schema };
    });
    const kept = BUILT_IN_SCHEMAS.filter(({ name }) => !own.some((it) => it.name === name));
    this.schemas = [...replacements, ...kept];
  }

  find(name: string): ArtefactSchema | undefined {
    return this.schemas.find((schema) => schema.name === name);
  }

  /** Throws a 404 `Problem` that lists the names there are. */
  named(name: string): ArtefactSchema {
    const schema = this.find(name);
    if (schema) return schema;
    const detail = `There is no schema named ${JSON.stringify(name)}. ${this.choices()}`;
    throw Problem.notFound("unknown-schema", detail);
  }

  /** The first schema whose `files` match a path from the repository's root. */
  claiming(path: string): ArtefactSchema | undefined {
    const plain = plainPath(path);
    return this.schemas.find((schema) => this.#matcherOf(schema)(plain));
  }

  /** For a file that a user asks about by name: the schema that claims it, or that its ending suggests. */
  suggestedFor(path: string): ArtefactSchema | undefined {
    const isSuggested = ({ ending, exclude = [] }: ArtefactSchema): boolean =>
      ending !== undefined && path.endsWith(ending) && !compileGlobs(exclude)(plainPath(path));
    const longestFirst = (a: ArtefactSchema, b: ArtefactSchema): number =>
      (b.ending?.length ?? 0) - (a.ending?.length ?? 0);
    return this.claiming(path) ?? this.schemas.filter(isSuggested).sort(longestFirst)[0];
  }

  choices(): string {
    return `The schemas are: ${this.schemas.map(({ name }) => name).join(", ")}.`;
  }

  summaries(): SchemaSummary[] {
    return this.schemas.map(({ name, artifact, description, frontmatter, files }) => ({
      name,
      artifact: artifact ?? null,
      description: description ?? null,
      required_frontmatter: frontmatter?.required ?? [],
      files: files ?? [],
    }));
  }

  #matcherOf(schema: ArtefactSchema): PathMatcher {
    let matcher = this.#matchers.get(schema);
    if (!matcher) {
      const isIncluded = compileGlobs(schema.files ?? []);
      const isExcluded = compileGlobs(schema.exclude ?? []);
      matcher = (path) => isIncluded(path) && !isExcluded(path);
      this.#matchers.set(schema, matcher);
    }
    return matcher;
  }
}

/** A glob's `**` matches no leading `/`, `./` or `../`. */
function plainPath(path: string): string {
  return path.replace(/^(\.{0,2}\/)+/, "");
}

/**
 * The names in the schemas folder that hold a schema, in order. One in JavaScript is among them
 * until it has been converted, so that it is refused and not passed over.
 */
export function schemaFileNames(names: readonly string[]): string[] {
  const stemOf = (name: string): string => name.replace(/\.\w+$/, "");
  const data = names.filter((name) => /^[^.].*\.(json|ya?ml)$/i.test(name));
  const converted = new Set(data.map(stemOf));
  const code = names.filter((name) => /\.[cm]?js$/i.test(name) && !converted.has(stemOf(name)));
  return [...data, ...code].sort();
}
