import { SaxesParser } from "saxes";
import { MAX_NESTING } from "../../../core/limits.ts";

export interface Element {
  /** Without its namespace's prefix. */
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
}

/** The parser knows XML's five entities alone, so a document can neither fetch nor expand any. */
export function parseXml(text: string): Element {
  const document: Element = { name: "", attributes: {}, children: [], text: "" };
  const open = [document];
  const current = (): Element => open.at(-1) ?? document;
  const addText = (piece: string): void => {
    current().text += piece;
  };

  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length > MAX_NESTING) parser.fail(`it is nested more than ${MAX_NESTING} deep.`);
    const element = { name: name.slice(name.indexOf(":") + 1), attributes, children: [], text: "" };
    current().children.push(element);
    open.push(element);
  });
  parser.on("closetag", () => open.pop());
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.write(text).close();
  return document.children[0] ?? document;
}

export function childrenNamed(element: Element | undefined, ...names: string[]): Element[] {
  return element?.children.filter(({ name }) => names.includes(name)) ?? [];
}

/** The first element at this path of names. */
export function childAt(element: Element | undefined, ...path: string[]): Element | undefined {
  return path.reduce((parent, name) => childrenNamed(parent, name)[0], element);
}
