import { hashText } from '../../contracts/search.ts';
import { gap, mostEdits } from '../near-matches.ts';
import { acrossRepositories } from './members.ts';

/** The names in each repository, so that only those with a hit need reading. */
export const nameIndexesOf = acrossRepositories(async ({ graph }) => new NameIndex(await graph.names()));

/** What is left of a name in any language's spelling: `get_user`, `getUser` and `GET_USER` fold alike. */
export function folded(name: string): string {
  return name.replace(/[_$#-]/g, '').toLowerCase() || name;
}

/** An organisation has millions of names, so they are kept as two long texts and flat tables, not as objects. */
class NameIndex {
  readonly #written: Lines;
  readonly #folded: Lines;
  readonly #hashes: Uint32Array;
  /** A bit for each letter in the folded name, which rules out nearly all names before any distance is worked out. */
  readonly #letters: Int32Array;

  constructor(names: readonly string[]) {
    const words = names.map(folded);
    this.#written = new Lines(names);
    this.#folded = new Lines(words);
    this.#hashes = Uint32Array.from(words, hashText);
    this.#letters = Int32Array.from(words, lettersOf);
  }

  /** The names that fold as this one does, itself included. */
  spellingsOf(name: string): string[] {
    const word = folded(name);
    const hash = hashText(word) >>> 0;
    const found: string[] = [];
    for (let at = this.#hashes.indexOf(hash); at >= 0; at = this.#hashes.indexOf(hash, at + 1)) {
      if (this.#folded.at(at) === word) found.push(this.#written.at(at));
    }
    return found;
  }

  /** The names that are a slip of the fingers away, or that hold this one, with how far off each is. */
  near(name: string): { name: string; gap: number }[] {
    const word = folded(name);
    const [letters, edits] = [lettersOf(word), mostEdits(word)];
    const candidates = new Set(word.length >= 4 ? this.#folded.holding(word) : []);
    for (let at = 0; at < this.#letters.length; at++) {
      if (Math.abs(this.#folded.lengthAt(at) - word.length) > edits) continue;
      const other = this.#letters[at]!;
      if (hasAtMost(edits, letters & ~other) && hasAtMost(edits, other & ~letters)) candidates.add(at);
    }
    return [...candidates].flatMap((at) => {
      const distance = gap(word, this.#folded.at(at));
      return distance < Infinity ? { name: this.#written.at(at), gap: distance } : [];
    });
  }
}

class Lines {
  readonly #text: string;
  readonly #starts: Uint32Array;

  constructor(lines: readonly string[]) {
    this.#text = lines.join('\n');
    const starts = (this.#starts = new Uint32Array(lines.length + 1));
    lines.forEach((line, index) => (starts[index + 1] = starts[index]! + line.length + 1));
  }

  at(index: number): string {
    return this.#text.slice(this.#starts[index], this.#starts[index + 1]! - 1);
  }

  lengthAt(index: number): number {
    return this.#starts[index + 1]! - this.#starts[index]! - 1;
  }

  *holding(part: string): Generator<number> {
    for (
      let index = 0, at = this.#text.indexOf(part);
      at >= 0;
      at = this.#text.indexOf(part, this.#starts[index + 1])
    ) {
      while (this.#starts[index + 1]! <= at) index++;
      yield index;
    }
  }
}

function lettersOf(word: string): number {
  let letters = 0;
  for (let at = 0; at < word.length; at++) letters |= 1 << word.charCodeAt(at);
  return letters;
}

function hasAtMost(count: number, bits: number): boolean {
  for (let cleared = 0; cleared < count; cleared++) bits &= bits - 1;
  return bits === 0;
}
