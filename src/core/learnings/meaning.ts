// Embeddings as the ledger keeps and compares them.

import { MIB } from "../limits.ts";
import type { Pair } from "./near-duplicates.ts";

/** A direction, at a byte for each dimension, which loses under a hundredth of a cosine. */
export type Vector = Int8Array;

/** What a text means to a model. */
export interface Meaning {
  model: string;
  vector: Vector;
}

export function toVector(embedding: readonly number[]): Vector {
  const largest = embedding.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return Int8Array.from(embedding, (value) => Math.round((127 * value) / (largest || 1)));
}

/**
 * Sentences with nothing in common. Models differ widely in how alike they find such texts, from a
 * cosine of 0 to 0.8, so closeness is counted up from what the model in use makes of these.
 */
export const UNRELATED_SENTENCES = [
  "Database migrations run in one transaction.",
  "Buttons need a visible focus ring.",
  "Release notes are written in the past tense.",
  "The thread pool is sized by the number of cores.",
  "Invoices are rounded to the nearest cent.",
  "Translations live beside each component.",
];
const MAX_FLOOR = 0.85;

export function floorOf(unrelated: readonly Vector[]): number {
  const points = unrelated.map(pointOf);
  const cosines = points.flatMap((one, at) =>
    points.slice(at + 1).map((other) => cosine(one, other)),
  );
  const mean = cosines.reduce((sum, value) => sum + value, 0) / cosines.length;
  return Math.min(Math.max(mean, 0), MAX_FLOOR);
}

/** How close, from 0 for unrelated to 1, two texts must be for each use. */
export const MIN_CLOSENESS = { relevant: 0.3, repeats: 0.7, same: 0.78 };

interface Point {
  vector: Vector;
  length: number;
  /** A bit for each dimension that is positive. Counting those that differ is a quick, rough angle. */
  signs: Int32Array;
}

function pointOf(vector: Vector): Point {
  const signs = new Int32Array(Math.ceil(vector.length / 32));
  for (let at = 0; at < vector.length; at++) {
    if ((vector[at] as number) > 0) signs[at >> 5] = (signs[at >> 5] as number) | (1 << (at & 31));
  }
  return { vector, length: Math.sqrt(dot(vector, vector)), signs };
}

function dot(one: Vector, other: Vector): number {
  let sum = 0;
  for (let at = 0; at < one.length; at++) sum += (one[at] as number) * (other[at] as number);
  return sum;
}

function cosine(one: Point, other: Point): number {
  if (one.vector.length !== other.vector.length) return 0;
  return dot(one.vector, other.vector) / (one.length * other.length || 1);
}

function signsApart({ signs }: Point, other: Point): number {
  let count = 0;
  for (let at = 0; at < signs.length; at++) {
    let bits = (signs[at] as number) ^ (other.signs[at] as number);
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** Of the rows nearest by their signs, this many are measured exactly. */
const MEASURED = 400;
/** Two vectors that are close enough to be the same differ in far fewer of their signs. */
const MAX_SHARE_APART = 0.33;

/** A quarter of an object's memory: 37,000 rows of 384 dimensions, or 21,000 of 1,024. */
const MAX_SPACE_BYTES = 32 * MIB;
const POINT_OVERHEAD_BYTES = 512;

/** One model's vectors, by row number. When it is full the oldest leave, and rank by words alone. */
export class MeaningSpace {
  readonly #points = new Map<number, Point>();
  readonly #floor: number;

  constructor(floor: number) {
    this.#floor = floor;
  }

  set(number: number, vector: Vector): void {
    this.#points.set(number, pointOf(vector));
    if (this.#points.size * (vector.length + POINT_OVERHEAD_BYTES) > MAX_SPACE_BYTES) {
      this.#points.delete(this.#points.keys().next().value as number);
    }
  }

  /** How close each row is to a text, for those rows that have a vector. */
  closenessTo(query: Vector): (number: number) => number | undefined {
    const from = pointOf(query);
    return (number) => {
      const point = this.#points.get(number);
      return point && this.#closeness(from, point);
    };
  }

  /** The numbers of the rows nearest to a text, the nearest first. */
  nearest(query: Vector): number[] {
    const from = pointOf(query);
    const byDistance = Array.from({ length: query.length + 1 }, (): number[] => []);
    for (const [number, point] of this.#points) byDistance[signsApart(from, point)]?.push(number);
    const near: number[] = [];
    for (const numbers of byDistance) near.push(...numbers.slice(0, MEASURED - near.length));
    return near
      .map((number) => ({ number, cosine: cosine(from, this.#points.get(number) as Point) }))
      .sort((a, b) => b.cosine - a.cosine)
      .map(({ number }) => number);
  }

  /** The places in `numbers` of each two rows that mean the same. It compares every pair. */
  alike(numbers: readonly number[]): Pair[] {
    const points = numbers.map((number) => this.#points.get(number));
    const pairs: Pair[] = [];
    for (const [at, one] of points.entries()) {
      for (let earlier = 0; one && earlier < at; earlier++) {
        const other = points[earlier];
        if (!other || signsApart(one, other) > MAX_SHARE_APART * one.vector.length) continue;
        if (this.#closeness(one, other) >= MIN_CLOSENESS.same) pairs.push([earlier, at]);
      }
    }
    return pairs;
  }

  #closeness(one: Point, other: Point): number {
    return (cosine(one, other) - this.#floor) / (1 - this.#floor);
  }
}
