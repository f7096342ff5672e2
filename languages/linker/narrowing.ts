import { Op, type Expression } from '../facts/model.ts';
import { asInstanceOf } from './ancestry.ts';
import { memberType, typeOf } from './evaluate.ts';
import { apparent } from './members.ts';
import type { Program } from './program.ts';
import type { SourceFile } from './source-file.ts';
import { Tag, alternatives, mapUnion, union, type Type } from './types.ts';

/** The type of a subject, given what a condition showed about it. */
export function narrow(file: SourceFile, expression: Expression): Type {
  const { program } = file;
  const subject = typeOf(file, file.first(expression));
  const condition = file.second(expression);
  switch (file.op(expression)) {
    case Op.Narrowed:
      return narrowTo(subject, typeOf(file, condition), program);
    case Op.Excluded: {
      const excluded = alternatives(typeOf(file, condition));
      return keep(subject, (part) => !excluded.some((each) => isKindOf(part, each, program)));
    }
    case Op.Guarded: {
      const result = typeOf(file, condition);
      if (result.tag !== Tag.Predicate) return subject;
      const values = file.list(file.second(condition));
      const isAboutSubject = values.length < 2 || values[result.position] === file.first(expression);
      return isAboutSubject ? narrowTo(subject, result.inner, program) : subject;
    }
    default: {
      const wanted = alternatives(typeOf(file, file.first(condition)));
      const whole = apparent(subject, program);
      if (whole.tag !== Tag.Union || !wanted.every(isLiteral)) return subject;
      return keep(whole, (part) => {
        const possible = alternatives(memberType(part, file.text(file.second(condition)), program));
        return possible.some((each) => !isLiteral(each) || wanted.some(({ value }) => value === each.value));
      });
    }
  }
}

function narrowTo(subject: Type, shown: Type, program: Program): Type {
  if (shown.tag === Tag.Unknown && subject.tag !== Tag.Union) return shown;
  return mapUnion(shown, (target) => {
    const fitting = alternatives(subject).filter((part) => isKindOf(part, target, program));
    return fitting.length ? union(fitting) : target;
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

function isLiteral(type: Type): type is Type & { tag: Tag.Literal } {
  return type.tag === Tag.Literal;
}
