import { Op, type Expression } from '../facts/model.ts';
import { asInstanceOf } from './ancestry.ts';
import { memberType, typeOf } from './evaluate.ts';
import { apparent } from './members.ts';
import type { Program } from './program.ts';
import type { SourceFile } from './source-file.ts';
import { Tag, alternatives, intersection, mapUnion, union, type Type } from './types.ts';

/** The type of a subject, given what a condition showed about it. */
export function narrow(file: SourceFile, expression: Expression): Type {
  const { program } = file;
  const subject = typeOf(file, file.first(expression));
  const condition = file.second(expression);
  if (file.op(expression) === Op.Assigned) return assigned(subject, typeOf(file, condition), program);
  const isDenied = file.op(expression) === Op.Excluded;
  if (file.op(condition) === Op.Keyword) return discriminate(subject, file, condition, isDenied);
  const isGuard = file.op(expression) === Op.Guarded || (isDenied && file.op(condition) === Op.Call);
  const shown = isGuard ? guardedType(file, condition, file.first(expression)) : typeOf(file, condition);
  if (!shown) return subject;
  if (!isDenied) return narrowTo(subject, shown, program);
  return keep(subject, (part) => !alternatives(shown).some((each) => isKindOf(part, each, program)));
}

/** A new standard container knows nothing of its elements, where a declared type does. */
function assigned(subject: Type, value: Type, program: Program): Type {
  const tellsMore = alternatives(value).every((part) => part.tag === Tag.Instance && !part.declaration.file.isStub);
  return tellsMore ? narrowTo(subject, value, program) : subject;
}

function guardedType(file: SourceFile, call: Expression, subject: Expression): Type | undefined {
  const result = typeOf(file, call);
  if (result.tag !== Tag.Predicate) return undefined;
  const values = file.list(file.second(call));
  return values.length < 2 || values[result.position] === subject ? result.inner : undefined;
}

function discriminate(subject: Type, file: SourceFile, test: Expression, isDenied: boolean): Type {
  const whole = apparent(subject, file.program);
  if (whole.tag !== Tag.Union) return subject;
  const wanted = typeOf(file, file.first(test));
  if (wanted.tag !== Tag.Literal) return subject;
  return keep(whole, (part) => {
    const possible = alternatives(memberType(part, file.text(file.second(test)), file.program));
    return possible.some((each) => each.tag !== Tag.Literal || (each.value === wanted.value) !== isDenied);
  });
}

function narrowTo(subject: Type, shown: Type, program: Program): Type {
  if (shown.tag === Tag.Unknown && subject.tag !== Tag.Union) return shown;
  return mapUnion(shown, (target) => {
    const fitting = alternatives(subject).filter((part) => isKindOf(part, target, program));
    if (fitting.length) return union(fitting);
    if (subject.tag !== Tag.Instance || isKindOf(target, subject, program)) return target;
    // Unrelated types both hold. A class tells more than the subject did, and a mere shape less.
    return intersection(target.tag === Tag.Object ? [subject, target] : [target, subject]);
  });
}

/** A condition that would leave nothing shows only that the subject's type was not fully known. */
function keep(subject: Type, isPossible: (part: Type) => boolean): Type {
  const parts = alternatives(subject).filter(isPossible);
  return parts.length ? union(parts) : subject;
}

function isKindOf(type: Type, target: Type, program: Program): boolean {
  if (type.tag === Tag.ClassOf && target.tag === Tag.ClassOf) return isKindOf(type.inner, target.inner, program);
  if (type.tag === Tag.Object && target.tag === Tag.Object) return type.declaration === target.declaration;
  const seen = apparent(type, program);
  if (seen.tag === Tag.Intersection) return seen.parts.some((part) => isKindOf(part, target, program));
  return seen.tag === Tag.Instance && target.tag === Tag.Instance && !!asInstanceOf(seen, target.declaration);
}
