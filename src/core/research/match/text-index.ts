const GRAM = 8;
const STRIDE = 4;
/** From this length on, every occurrence of a needle covers an indexed gram. */
const SHORTEST_INDEXED = GRAM + STRIDE - 1;
/** Bounds on the search for a near passage, which is only advice. */
const MAX_VOTING_GRAMS = 400;
const MAX_VOTES_PER_GRAM = 32;

/**
 * Finds strings in one text. Every fourth run of eight characters is hashed into a chain, so that
 * many quotes from one long source cost the sum of their lengths and not the product.
 */
export class TextIndex {
  readonly #text: string;
  readonly #mask: number;
  /** By bucket: its first gram, counted from 1, and how many it has. */
  readonly #first: Int32Array;
  readonly #sizes: Int32Array;
  /** By gram: the next in its bucket. */
  readonly #next: Int32Array;

  constructor(text: string) {
    const grams = Math.max(0, Math.floor((text.length - GRAM) / STRIDE) + 1);
    const buckets = 2 ** Math.ceil(Math.log2(grams / 2 + 1));
    this.#text = text;
    this.#mask = buckets - 1;
    this.#first = new Int32Array(buckets);
    this.#sizes = new Int32Array(buckets);
    this.#next = new Int32Array(grams + 1);
    for (let gram = grams; gram > 0; gram--) {
      const bucket = this.#bucket(text, (gram - 1) * STRIDE);
      this.#next[gram] = this.#first[bucket] as number;
      this.#first[bucket] = gram;
      this.#sizes[bucket] = this.#size(bucket) + 1;
    }
  }

  /** Where each occurrence starts, in order. */
  find(needle: string): number[] {
    if (needle === "" || needle.length > this.#text.length) return [];
    if (needle.length < SHORTEST_INDEXED) return scan(this.#text, needle);

    const anchors = this.#rarestGrams(needle);
    const candidates = anchors.reduce((sum, { bucket }) => sum + this.#size(bucket), 0);
    // In repetitive text, comparing at every candidate would be quadratic.
    if (candidates * needle.length > STRIDE * this.#text.length) return scan(this.#text, needle);
    return anchors
      .flatMap(({ bucket, offset }) => this.#positions(bucket).map((at) => at - offset))
      .filter((start) => start >= 0 && this.#text.startsWith(needle, start))
      .sort((a, b) => a - b);
  }

  /** Where the passage that shares most with `needle` starts. A tie goes to the nearest to `near`. */
  nearest(needle: string, near: number): number | undefined {
    const votes = new Map<number, number>();
    const lastOffset = Math.min(needle.length - GRAM, MAX_VOTING_GRAMS);
    for (let offset = 0; offset <= lastOffset; offset++) {
      const gram = needle.slice(offset, offset + GRAM).toLowerCase();
      const bucket = this.#bucket(needle, offset);
      for (const at of this.#positions(bucket, MAX_VOTES_PER_GRAM)) {
        if (this.#text.slice(at, at + GRAM).toLowerCase() !== gram) continue;
        const start = Math.max(0, at - offset);
        // A gram that the text has everywhere says little about where the passage is.
        votes.set(start, (votes.get(start) ?? 0) + (this.#size(bucket) > 8 ? 1 : 4));
      }
    }
    const distance = (start: number): number => Math.abs(start - near);
    return [...votes].sort(
      ([a, forA], [b, forB]) => forB - forA || distance(a) - distance(b),
    )[0]?.[0];
  }

  /** An occurrence can be aligned with the index in STRIDE ways: the best gram for each. */
  #rarestGrams(needle: string): { bucket: number; offset: number }[] {
    const rarest: { bucket: number; offset: number }[] = [];
    for (let offset = 0; offset + GRAM <= needle.length; offset++) {
      const bucket = this.#bucket(needle, offset);
      const rival = rarest[offset % STRIDE];
      if (!rival || this.#size(bucket) < this.#size(rival.bucket)) {
        rarest[offset % STRIDE] = { bucket, offset };
      }
    }
    return rarest;
  }

  #positions(bucket: number, limit = Number.POSITIVE_INFINITY): number[] {
    const positions: number[] = [];
    for (
      let gram = this.#first[bucket];
      gram && positions.length < limit;
      gram = this.#next[gram]
    ) {
      positions.push((gram - 1) * STRIDE);
    }
    return positions;
  }

  #size(bucket: number): number {
    return this.#sizes[bucket] as number;
  }

  /** FNV-1a, blind to ASCII letter case so that a quote in the wrong case finds its passage. */
  #bucket(text: string, start: number): number {
    let hash = 0x811c9dc5;
    for (let at = start; at < start + GRAM; at++) {
      hash = Math.imul(hash ^ (text.charCodeAt(at) | 0x20), 0x01000193);
    }
    return (hash ^ (hash >>> 15)) & this.#mask;
  }
}

/** Knuth-Morris-Pratt, since `indexOf` is quadratic for a long needle in repetitive text. */
function scan(text: string, needle: string): number[] {
  const border = new Int32Array(needle.length);
  function advance(from: number, code: number): number {
    let matched = from;
    while (matched > 0 && needle.charCodeAt(matched) !== code) {
      matched = border[matched - 1] as number;
    }
    return needle.charCodeAt(matched) === code ? matched + 1 : 0;
  }
  for (let at = 1; at < needle.length; at++) {
    border[at] = advance(border[at - 1] as number, needle.charCodeAt(at));
  }

  const starts: number[] = [];
  for (let at = 0, matched = 0; at < text.length; at++) {
    matched = advance(matched, text.charCodeAt(at));
    if (matched < needle.length) continue;
    starts.push(at + 1 - matched);
    matched = border[matched - 1] as number;
  }
  return starts;
}
