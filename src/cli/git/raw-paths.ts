// A file's name is bytes, which need not be UTF-8. Decoding such a name loses the file.

/** A path as git spells it, with one character for each byte. */
export type RawPath = string;

export function toRaw(path: string): RawPath {
  return Buffer.from(path).toString("latin1");
}

/** For people and for the service. */
export function fromRaw(path: RawPath): string {
  return Buffer.from(path, "latin1").toString();
}

/** For `node:fs`. */
export function onDisk(root: string, path: RawPath): Buffer {
  return Buffer.from(`${toRaw(root)}/${path}`, "latin1");
}

/** For a git command's `-z --stdin`. */
export function asRecords(records: readonly RawPath[]): Buffer {
  return Buffer.from(records.map((record) => `${record}\0`).join(""), "latin1");
}
