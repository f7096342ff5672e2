// Whether two signatures are the same. Evaluated types cannot tell: they drop pointers and lengths, and have no names
// for the standard library. So this reads what is written, and follows aliases.
import { Flag, Kind, Meaning, Op, type Expression } from '../facts/model.ts';
import { find } from './names.ts';
import type { Declaration, SourceFile } from './source-file.ts';
import { Tag, type TypeMap } from './types.ts';

/** A declared type, or the name of an outside type or of a form such as a pointer. Without one, it equals nothing. */
export interface Spelling {
  head: Declaration | string | undefined;
  parts: readonly Spelling[];
}

const UNTOLD: Spelling = { head: undefined, parts: [] };
const DEEPEST = 12;

export function spellSignature(method: Declaration, depth = 0): Spelling {
  const { file } = method;
  const parameters = method.parameters
    .filter((each) => !each.has(Flag.Receiver))
    .map((each) => ({ head: each.has(Flag.Rest) ? '...' : '', parts: [spell(file, each.type, depth + 1)] }));
  return { head: '()', parts: [spell(file, method.type, depth + 1), ...parameters] };
}

/** Compares the methods of one type with those of one interface. A type parameter stands for one type in them all. */
export class Matcher {
  private readonly bound = new Map<Declaration, Spelling>();

  /** `given` holds the type arguments of what the two embed. */
  constructor(private readonly given: TypeMap) {}

  isSame(left: Spelling, right: Spelling, depth = 0): boolean {
    if (left.head === undefined || right.head === undefined || depth > 2 * DEEPEST) return false;
    if (left.head === right.head) {
      return (
        left.parts.length === right.parts.length &&
        left.parts.every((part, index) => this.isSame(part, right.parts[index]!, depth + 1))
      );
    }
    if (isTypeParameter(left.head)) return this.bind(left.head, right, depth);
    return isTypeParameter(right.head) && this.bind(right.head, left, depth);
  }

  private bind(parameter: Declaration, type: Spelling, depth: number): boolean {
    if (type.head === 'nothing' || type.head === 'tuple') return false;
    // Each block of methods names the type's parameters anew.
    if (isTypeParameter(type.head)) return true;
    const given = this.given.get(parameter);
    if (given && !given.isOpen) {
      const { head } = type.head === '*' ? type.parts[0]! : type;
      const isFit =
        given.tag === Tag.Instance
          ? head === given.declaration || head === given.declaration.name
          : typeof head === 'string';
      if (!isFit) return false;
    }
    const earlier = this.bound.get(parameter);
    if (!earlier) this.bound.set(parameter, type);
    return !earlier || this.isSame(earlier, type, depth + 1);
  }
}

function isTypeParameter(head: Spelling['head']): head is Declaration {
  return typeof head === 'object' && head.kind === Kind.TypeParameter;
}

function spell(file: SourceFile, type: Expression, depth: number): Spelling {
  if (depth > DEEPEST) return UNTOLD;
  const [first, second] = [file.first(type), file.second(type)];
  const all = (list: Expression): Spelling[] => file.list(list).map((part) => spell(file, part, depth + 1));
  switch (file.op(type)) {
    case Op.Nothing:
      return { head: 'nothing', parts: [] };
    case Op.Text:
      return { head: `"${file.text(first)}`, parts: [] };
    case Op.Union:
      // A pointer is its target or nothing.
      return { head: '*', parts: all(first) };
    case Op.Tuple:
      return { head: 'tuple', parts: all(first) };
    case Op.Builtin:
      return { head: file.text(first), parts: all(second) };
    case Op.Declared:
      return spellSignature(file.declaration(first), depth);
    case Op.Instance:
      return spellNamed(file, first, all(second), depth);
    default:
      return UNTOLD;
  }
}

function spellNamed(file: SourceFile, name: Expression, parts: readonly Spelling[], depth: number): Spelling {
  const [found] = find(file, name, Meaning.Type);
  if (found?.tag !== Tag.Declarations) {
    const [owner] = file.op(name) === Op.Member ? find(file, file.first(name), Meaning.Value) : [];
    if (owner?.tag !== Tag.Module || owner.target.kind !== 'package') return UNTOLD;
    const outside = `${owner.target.name}.${file.text(file.second(name))}`;
    return { head: file.program.rules.structural!.aliases.get(outside) ?? outside, parts };
  }
  const declaration = found.declarations[0]!;
  const inner = (type: Expression): Spelling => spell(declaration.file, type, depth + 1);
  if (declaration.kind === Kind.TypeAlias) return inner(declaration.type);
  if (declaration.name) return { head: declaration, parts };
  const members = [...declaration.members].map(([head, [member]]) => ({
    head,
    parts: [member!.kind === Kind.Function ? spellSignature(member!, depth + 1) : inner(member!.type)],
  }));
  const head = declaration.has(Flag.Structural) ? 'interface' : 'struct';
  return { head, parts: [...members, ...declaration.bases.map(inner)] };
}
