import { WHOLE_STEP, withStep } from '../../contracts/exports.ts';
import { Tag, type Found, type Opaque, type Type, isOpaque, outside, withOrigins } from './types.ts';

// What comes from an outside package carries its origins: the export names that lead to it. They never change how
// anything in the repository resolves.

const NONE: readonly string[] = [];
/** Fluent chains go on and on, and each link would be a key of its own. */
const LONGEST_STEPS = 120;
const PLAIN_STEP = /^(?:[\p{ID_Continue}$]+|\([\w ]*\))$/u;

export function originsOf(found: Found): readonly string[] {
  if (found.tag !== Tag.Module) return isOpaque(found) ? found.origins : NONE;
  const { target } = found;
  return target.kind === 'package' && target.module ? [`${target.module}#${WHOLE_STEP}`] : NONE;
}

/** Packages pass each other's types along, and several may be open, so an outside type goes by its last name. */
export function isSameClass(left: Type, right: Type): boolean {
  if (left.tag === Tag.Instance) return right.tag === Tag.Instance && left.declaration === right.declaration;
  const namesOf = (type: Type): string[] => originsOf(type).map((origin) => origin.replace(/.*[#.]/, ''));
  return left.tag === Tag.OutsideInstance && namesOf(left).some((name) => namesOf(right).includes(name));
}

/** `plain`, as what one step from `source` gives. */
export function stepFrom(source: Found, step: string, plain: Opaque): Opaque {
  const origins = originsOf(source);
  return origins.length ? stepped(origins, step, plain) : plain;
}

export function stepped(origins: readonly string[], step: string, plain: Opaque): Opaque {
  const short = PLAIN_STEP.test(step) ? origins.filter(isShort) : NONE;
  return outside(
    plain,
    short.map((origin) => withStep(origin, step)),
  );
}

function isShort(origin: string): boolean {
  return origin.length - origin.lastIndexOf('#') < LONGEST_STEPS;
}

/** `kept`, which may also be what `other` is, as when several wildcards or bases could hold a name. */
export function alsoFrom(kept: readonly Found[], other: readonly Found[]): readonly Found[] {
  const [first] = kept;
  if (!first || !isOpaque(first)) return kept;
  const origins = other.flatMap(originsOf);
  return origins.length ? [withOrigins(first, origins), ...kept.slice(1)] : kept;
}
