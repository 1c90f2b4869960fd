import { reachable } from "../gates/model.ts";

interface Rule {
  needs: string[];
  recipe: string[];
}

/** The recipes that `make` would run for some targets, as far as plain rules and variables tell. */
export function makeRecipes(
  text: string,
  targets: readonly string[],
): { recipes: string[]; includes: string[] } {
  const variables = new Map([["MAKE", "make"]]);
  const expand = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (_, name) => variables.get(name) ?? `$${name}`).slice(0, 8192);
  const rules = new Map<string, Rule>();
  const includes: string[] = [];
  let current: Rule[] = [];

  for (const line of text
    .replace(/\\\r?\n/g, " ")
    .split(/\r?\n/)
    .map(expand)) {
    const [, variable, value = ""] = /^(?:export +)?(\w+) *[:?+]?= *(.*)/.exec(line) ?? [];
    const [, names, needs = "", inline] = /^([^\s:#][^:#]*)::?([^;#]*)(?:;(.*))?/.exec(line) ?? [];
    if (line.startsWith("\t")) {
      for (const rule of current) rule.recipe.push(line);
    } else if (variable) variables.set(variable, value);
    else if (/^-?include /.test(line)) includes.push(...wordsOf(line).slice(1));
    else if (names) {
      current = wordsOf(names).map((name) => {
        const rule = rules.get(name) ?? { needs: [], recipe: [] };
        rule.needs.push(...wordsOf(needs));
        if (inline) rule.recipe.push(inline);
        rules.set(name, rule);
        return rule;
      });
    }
  }

  const first = [...rules.keys()].filter((name) => !name.startsWith(".")).slice(0, 1);
  const wanted = reachable(
    targets.length > 0 ? targets : first,
    (name) => rules.get(name)?.needs ?? [],
  );
  const recipes = [...wanted].flatMap((name) => rules.get(name)?.recipe ?? []);
  return { recipes: recipes.map((line) => expand(line).replace(/^[\s@+-]+/, "")), includes };
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
