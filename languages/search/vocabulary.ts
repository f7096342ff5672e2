import { termKey } from '../../contracts/search.ts';
import { termsOf } from '../../contracts/search-terms.ts';

const NEWLINE = 10;
/** Letters, digits and `_`. Anything beyond ASCII joins a run too, and `termsOf` takes that apart. */
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));
const SLOT_BITS = 17;
/** A slot holds a word's two hashes, then where its terms start and end in the pool. */
const SLOT_SIZE = 4;

export interface ScannedText {
  /** The numbers of the terms, in order. The next scan overwrites them. */
  terms: Int32Array;
  /** Where each line starts in `terms`, and then where the last one ends. */
  lineStarts: number[];
  wordCount: number;
}

/**
 * Numbers the terms that it meets. A repository says the same words over and over, so each is split and stemmed once,
 * and is then known by a 64-bit hash, without ever becoming a string again.
 */
export class Vocabulary {
  readonly terms: string[] = [];
  readonly keys: number[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly slots = new Int32Array(SLOT_SIZE << SLOT_BITS);
  private readonly pool: number[] = [];
  private output = new Int32Array(1 << 16);

  get size(): number {
    return this.pool.length;
  }

  scan(text: string): ScannedText {
    const { slots, pool } = this;
    const inWord = IN_WORD;
    const { length } = text;
    const lineStarts = [0];
    let { output } = this;
    let written = 0;
    let wordCount = 0;
    for (let index = 0; index < length; index++) {
      const start = index;
      let first = 0;
      let second = 0x811c9dc5 | 0;
      let code = 0;
      for (; index < length; index++) {
        code = text.charCodeAt(index);
        if (code < 128 && inWord[code] === 0) break;
        first = Math.imul(((first << 5) | (first >>> 27)) ^ code, 0x9e3779b1);
        second = Math.imul(second ^ code, 0x01000193);
      }
      if (index > start) {
        // Each word has two slots, so that two common words rarely keep pushing each other out.
        let slot = (first >>> (32 - SLOT_BITS)) * SLOT_SIZE;
        if (slots[slot] !== first || slots[slot + 1] !== second) {
          if (slots[slot + 3] !== 0) slot = (second >>> (32 - SLOT_BITS)) * SLOT_SIZE;
          if (slots[slot] !== first || slots[slot + 1] !== second)
            this.learn(text.slice(start, index), slot, first, second);
        }
        const end = slots[slot + 3]!;
        let position = slots[slot + 2]!;
        if (written + end - position > output.length) output = this.grow(written + end - position);
        while (position < end) output[written++] = pool[position++]!;
        wordCount++;
      }
      if (code === NEWLINE) lineStarts.push(written);
    }
    lineStarts.push(written);
    return { terms: output.subarray(0, written), lineStarts, wordCount };
  }

  private learn(word: string, slot: number, first: number, second: number): void {
    const { slots, pool } = this;
    slots[slot] = first;
    slots[slot + 1] = second;
    slots[slot + 2] = pool.length;
    // A slice keeps its whole file in memory, and this copy does not.
    for (const term of termsOf(` ${word}`.slice(1))) {
      let number = this.numbers.get(term);
      if (number === undefined) {
        this.numbers.set(term, (number = this.terms.length));
        this.terms.push(term);
        this.keys.push(termKey(term));
      }
      pool.push(number);
    }
    slots[slot + 3] = pool.length;
  }

  private grow(needed: number): Int32Array<ArrayBuffer> {
    const larger = new Int32Array(needed * 2);
    larger.set(this.output);
    return (this.output = larger);
  }
}
