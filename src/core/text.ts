import stripAnsi from "strip-ansi";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function toBytes(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text) as Uint8Array<ArrayBuffer>;
}

/** Reads UTF-8, less a leading byte order mark. */
export function toText(bytes: Uint8Array | ArrayBuffer): string {
  return decoder.decode(bytes);
}

/** Most text is ASCII, and looking costs far less than the buffer that encoding allocates. */
export function byteLength(text: string): number {
  return /[^\0-\x7f]/.test(text) ? encoder.encode(text).length : text.length;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** As forges compare the names of repositories and people. */
export function isSameName(one?: string | null, other?: string | null): boolean {
  return one?.toLowerCase() === other?.toLowerCase();
}

/** A command's output, less its colours, cursor movements and links' addresses. */
export function withoutTerminalCodes(output: string): string {
  return stripAnsi(output);
}
