import { Meaning } from '../../facts/model.ts';
import { GLOBS, INNER_GLOBS, privateName } from '../../facts/traits.ts';
import { lookUp } from '../members.ts';
import { isKnown, moduleMember, ownExport } from '../modules.ts';
import { typeOfFound } from '../names.ts';
import { alsoFrom } from '../outside.ts';
import { Tag, type Found, type Module } from '../types.ts';

const NONE: readonly Found[] = [];

/**
 * What a module declares or imports under a name, or else takes from its globs. These often form cycles, so they are
 * searched in one pass, and no answer rests on where a cycle was entered.
 */
export function throughGlobs(start: Module, name: string, meanings: Meaning): readonly Found[] {
  const pending = [{ module: start, seesAll: true }];
  let fallback = NONE;
  for (const { module, seesAll } of pending) {
    const exported = (key: string, wanted: Meaning): readonly Found[] => {
      const open = ownExport(module, key, wanted);
      return seesAll ? [...open, ...ownExport(module, privateName(key), wanted)] : open;
    };
    const own = exported(name, meanings);
    if (own.length) return own;
    for (const key of [GLOBS, INNER_GLOBS]) {
      for (const source of exported(key, Meaning.Namespace)) {
        if (source.tag === Tag.Module && source.target.kind !== 'package') {
          const next = { module: source, seesAll: seesAll && key === INNER_GLOBS };
          if (!pending.some((each) => each.module === source && each.seesAll >= next.seesAll)) pending.push(next);
          continue;
        }
        const found =
          source.tag === Tag.Module
            ? moduleMember(source, name, meanings)
            : lookUp(typeOfFound(source), name, meanings, start.program);
        // A glob of an enum brings its variants, and none of its methods.
        if (source.tag === Tag.Declarations && !/^\p{Lu}/u.test(name)) continue;
        if (found.some(isKnown)) return found;
        // Something outside may or may not hold the name, so the search goes on.
        if (found.length) fallback = fallback === NONE ? found : alsoFrom(fallback, found);
      }
    }
  }
  return fallback;
}
