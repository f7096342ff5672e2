import {
  DECLARATION_WIDTH,
  Field,
  Kind,
  NOTE_KINDS,
  NOTE_WIDTH,
  Op,
  WRITTEN_WIDTH,
  type Expression,
  type Facts,
  type Note,
} from './model.ts';

const NONE: readonly Expression[] = [];

/** One file's notes, by subject. */
export class Notes {
  private readonly table = new Map<number, Expression[]>();

  constructor({ notes }: Facts) {
    for (let at = 0; at < notes.length; at += NOTE_WIDTH) {
      const key = notes[at + 1]! * NOTE_KINDS + notes[at]!;
      const earlier = this.table.get(key);
      if (earlier) earlier.push(notes[at + 2]!);
      else this.table.set(key, [notes[at + 2]!]);
    }
  }

  of(kind: Note, subject: number): readonly Expression[] {
    return this.table.get(subject * NOTE_KINDS + kind) ?? NONE;
  }
}

/**
 * A label for each written call that survives edits elsewhere in its file: the enclosing symbol, the last name of the
 * callee, and a number from the second such call on, as in `createApp#Router~2`. Objects that have no node, such as
 * routers, are known by the call that made them.
 */
export function callLabels(facts: Facts): Map<Expression, string> {
  const { written, expressions, texts } = facts;
  const labels = new Map<Expression, string>();
  const counts = new Map<string, number>();
  for (let at = 0; at < written.length; at += WRITTEN_WIDTH) {
    const call = written[at + 2]!;
    if (expressions[call] === Op.Index) continue;
    const label = `${texts[written[at]!]}#${texts[lastName(facts, expressions[call + 1]!)]}`;
    const count = (counts.get(label) ?? 0) + 1;
    counts.set(label, count);
    labels.set(call, count > 1 ? `${label}~${count}` : label);
  }
  return labels;
}

/** The text of the last name in a name or member; for a renamed import, of the original. The empty text otherwise. */
export function lastName(facts: Facts, written: Expression): number {
  const { expressions, declarations, imports, texts } = facts;
  let expression = written;
  while (expressions[expression]! >= Op.Narrowed || expressions[expression] === Op.Applied) {
    expression = expressions[expression + 1]!;
  }
  const op = expressions[expression];
  if (op === Op.Unqualified) return lastName(facts, expressions[expression + 1]!);
  if (op === Op.Member) return expressions[expression + 2]!;
  if (op === Op.Free) return expressions[expression + 1]!;
  if (op !== Op.Name && op !== Op.Declared) return 0;
  const row = expressions[expression + 1]! * DECLARATION_WIDTH;
  if (declarations[row + Field.Kind] !== Kind.Import) return declarations[row + Field.Name]!;
  let value = declarations[row + Field.Value]!;
  if (expressions[value] === Op.Member) {
    if (texts[expressions[value + 2]!] !== 'default') return expressions[value + 2]!;
    value = expressions[value + 1]!;
  }
  // A module that is called goes by its specifier.
  return expressions[value] === Op.Module || expressions[value] === Op.Required ? imports[expressions[value + 1]!]! : 0;
}
