import { termsOf } from '../../contracts/search-terms.ts';
import { compareText } from '../collections.ts';
import type { Concept } from './concepts.ts';
import { rarityOf } from './file-scores.ts';
import type { Lift } from './lifts.ts';

const MOST_LIFTED = 100;

/** A small index of what was written about nodes, by a person or a model. */
export class Notes {
  private readonly idsByTerm = new Map<string, string[]>();
  private size = 0;

  constructor(
    private readonly source: Lift['source'],
    notes: Iterable<[id: string, text: string]>,
  ) {
    const termsByWord = new Map<string, string[]>();
    for (const [id, text] of notes) {
      this.size++;
      for (const word of text.split(/\s+/)) {
        if (!termsByWord.has(word)) termsByWord.set(word, termsOf(word));
        for (const term of termsByWord.get(word)!) {
          const ids = this.idsByTerm.get(term);
          if (!ids) this.idsByTerm.set(term, [id]);
          else if (ids.at(-1) !== id) ids.push(id);
        }
      }
    }
  }

  /** A note that has all of the query gets the whole weight, and one that has half of it a quarter. */
  lifts(concepts: readonly Concept[], weight: number, isWanted: (id: string) => boolean): Lift[] {
    if (weight === 0 || this.size === 0) return [];
    const found = new Map<string, number>();
    let whole = 0;
    for (const { term, weight: part, isCompound } of concepts) {
      const ids = this.idsByTerm.get(term) ?? [];
      if (isCompound && ids.length === 0) continue;
      // A word that no note has must not outweigh all that they do have.
      const importance = part * rarityOf(Math.max(ids.length, 1), this.size);
      whole += importance;
      for (const id of ids) found.set(id, (found.get(id) ?? 0) + importance);
    }
    return [...found]
      .filter(([id]) => isWanted(id))
      .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
      .slice(0, MOST_LIFTED)
      .map(([id, importance]) => ({ id, source: this.source, score: weight * (importance / whole) ** 2 }));
  }
}
