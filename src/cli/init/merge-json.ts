import { isDeepStrictEqual } from "node:util";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  stripComments,
} from "jsonc-parser";
import { usageError } from "../exit.ts";

type Path = readonly string[];

/**
 * A JSON file's text, changed by splicing so that the rest stays byte for byte. The library's own
 * `modify` reformats the line before an insertion, and moves a comment that ends it.
 */
export class JsonText {
  #text: string;
  readonly #newline: string;
  readonly #indent: string;

  constructor(text: string) {
    this.#newline = text.includes("\r\n") ? "\r\n" : "\n";
    this.#indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
    this.#text = text.trim() === "" ? `{}${this.#newline}` : text;
  }

  get text(): string {
    return this.#text;
  }

  get hasComments(): boolean {
    return stripComments(this.#text) !== this.#text;
  }

  get(path: Path): unknown {
    const node = this.#find(path);
    return node && structuredClone(getNodeValue(node));
  }

  set(path: Path, value: unknown): void {
    const node = this.#find(path);
    if (!node) this.#add(path, value);
    else if (!isDeepStrictEqual(this.get(path), value)) {
      const lines = this.#format(value);
      this.#splice(node.offset, node.length, lines.replaceAll("\n", this.#breakAt(node.offset)));
    }
  }

  setIfAbsent(path: Path, value: unknown): void {
    if (!this.#find(path)) this.#add(path, value);
  }

  append(path: Path, item: unknown): void {
    const list = this.#find(path);
    if (!list) this.#add(path, [item]);
    else if (list.type === "array") this.#insert(list, "", item);
    else throw usageError(`${path.join(".")} is not a list`);
  }

  #add(path: Path, value: unknown): void {
    const parentPath = path.slice(0, -1);
    const key = path.at(-1) ?? "";
    const parent = this.#find(parentPath);
    if (!parent) this.#add(parentPath, { [key]: value });
    else if (parent.type === "object") this.#insert(parent, `${JSON.stringify(key)}: `, value);
    else throw usageError(`${parentPath.join(".") || "its top level"} is not an object`);
  }

  /** Makes the value the last member of an object or list, laid out as its neighbours are. */
  #insert({ offset, length, children = [] }: Node, label: string, value: unknown): void {
    const last = children.at(-1);
    const close = offset + length - 1;
    const end = this.#text.slice(0, close).trimEnd().length;
    if (last && !this.#text.slice(offset, close).includes("\n")) {
      this.#splice(end, 0, ` ${label}${JSON.stringify(value)}`);
    } else {
      const outer = this.#breakAt(offset);
      const member = `\n${label}${this.#format(value)}`;
      const closing = this.#text.slice(end, close).includes("\n") ? "" : outer;
      this.#splice(end, 0, member.replaceAll("\n", outer + this.#indent) + closing);
    }
    if (last) this.#splice(last.offset + last.length, 0, ",");
  }

  /** A list of one word stays on its line, where a repository's format check would want it. */
  #format(value: unknown): string {
    return JSON.stringify(value, null, this.#indent).replace(/\[\n\s*("\w+")\n\s*\]/g, "[$1]");
  }

  /** A line break, and the indent of the line that holds `offset`. */
  #breakAt(offset: number): string {
    const line = this.#text.slice(this.#text.lastIndexOf("\n", offset) + 1, offset);
    return this.#newline + /^[ \t]*/.exec(line)?.[0];
  }

  #splice(offset: number, length: number, text: string): void {
    this.#text = this.#text.slice(0, offset) + text + this.#text.slice(offset + length);
  }

  #find(path: Path): Node | undefined {
    const errors: ParseError[] = [];
    let node = parseTree(this.#text, errors);
    const [fault] = errors;
    if (fault) {
      const line = this.#text.slice(0, fault.offset).split("\n").length;
      throw usageError(`it is not JSON (${printParseErrorCode(fault.error)} on line ${line})`);
    }
    for (const key of path) {
      // Readers disagree on which of two equal keys counts.
      const namesakes = node?.children?.filter((member) => member.children?.[0]?.value === key);
      if (node?.type === "object" && Number(namesakes?.length) > 1) {
        throw usageError(`it has the key "${key}" twice`);
      }
      node = node && findNodeAtLocation(node, [key]);
    }
    return node;
  }
}
