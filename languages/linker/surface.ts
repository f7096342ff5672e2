import {
  DECLARATION_WIDTH,
  Field,
  Kind,
  Note,
  OPERANDS,
  Op,
  SCOPE_SEPARATOR,
  WRITTEN_WIDTH,
  type Expression,
  type Facts,
  type Operand,
} from '../facts/model.ts';
import { mayBeGenerated } from '../contacts/grpc/generated-names.ts';
import { Notes, callLabels } from '../facts/notes.ts';
import type { LinkRules } from '../language.ts';
import { absentNameKey, contentKey, exportKey, scopedNameKey, wildcardsKey } from './keys.ts';
import { listAt } from './list-at.ts';
import { scopeNameOf } from './scope-index.ts';

const EXPRESSION_FIELDS = [Field.Type, Field.Value, Field.Parameters, Field.TypeParameters, Field.Members, Field.Bases];
const DECLARATION_NOTES = [Note.Held, Note.Appended, Note.Decorator, Note.Stored];

/**
 * The keys of whatever other files could see differently after an edit. Lines, comments and the parts of a body that
 * no result is inferred from do not count, so most edits relink their own file alone.
 */
export function changedKeys(
  path: string,
  before: Facts | undefined,
  after: Facts | undefined,
  rules: LinkRules,
): number[] {
  const old = before ? new Surface(before).units : new Map<string, Unit>();
  const current = after ? new Surface(after).units : new Map<string, Unit>();
  const changed = new Set(
    [...old.keys(), ...current.keys()].filter((id) => old.get(id)?.shape !== current.get(id)?.shape),
  );

  const users = new Map<string, string[]>();
  for (const [id, { uses }] of current) {
    for (const used of uses) listAt(users, used).push(id);
  }
  for (const id of changed) for (const user of users.get(id) ?? []) changed.add(user);

  const keys = wildcardsOf(before) === wildcardsOf(after) ? [] : [wildcardsKey(path)];
  if (mayBeGenerated(path, before?.texts) || mayBeGenerated(path, after?.texts)) keys.push(contentKey(path));
  for (const id of changed) {
    if (id.startsWith(BODY)) keys.push(bodyKey(path, id.slice(BODY.length)));
    if (!id.startsWith(EXPORT)) continue;
    const name = id.slice(EXPORT.length);
    keys.push(keyOfExport(path, name, rules));
    if (!old.has(id)) keys.push(absenceKeyOf(name));
  }
  return keys;
}

/** The keys of every export, for a file that came or went. Nobody looks for a shared scope's files one by one. */
export function exportKeys(path: string, { exports, texts }: Facts, rules: LinkRules): number[] {
  return [...exports].flatMap((text, at) =>
    at % 2 ? [] : [keyOfExport(path, texts[text]!, rules), absenceKeyOf(texts[text]!)],
  );
}

function keyOfExport(path: string, name: string, rules: LinkRules): number {
  const end = name.indexOf(SCOPE_SEPARATOR);
  if (end < 0) return exportKey(path, name);
  return scopedNameKey(scopeNameOf(rules, path, name.slice(0, end)), name.slice(end + 1));
}

function absenceKeyOf(name: string): number {
  return absentNameKey(name.slice(name.indexOf(SCOPE_SEPARATOR) + 1));
}

/** The calls in a function and what it returns, which only those who follow a wrapper look at. */
export function bodyKey(path: string, qualifiedName: string): number {
  return exportKey(path, BODY + qualifiedName);
}

const EXPORT = 'export ';
const BODY = 'body ';

/** An export or a named symbol, written out without positions. It refers to other symbols by name alone. */
interface Unit {
  shape: string;
  uses: Set<string>;
}

class Surface {
  readonly units = new Map<string, Unit>();
  private readonly unitIds = new Map<number, string>();
  private readonly takenIds = new Set<string>();
  private readonly previous = new Map<number, number>();
  private readonly notes: Notes;
  private readonly labels: Map<Expression, string>;

  constructor(private readonly facts: Facts) {
    this.notes = new Notes(facts);
    this.labels = callLabels(facts);
    for (let index = 1; index < facts.declarations.length / DECLARATION_WIDTH; index++) {
      const next = this.field(index, Field.Next);
      if (next) this.previous.set(next, index);
    }
    const exported = new Map<string, Expression[]>();
    for (let at = 0; at < facts.exports.length; at += 2) {
      const id = EXPORT + facts.texts[facts.exports[at]!];
      listAt(exported, id).push(facts.exports[at + 1]!);
    }
    for (const [id, expressions] of exported) this.units.set(id, this.describe(expressions));
    for (const [id, expressions] of this.bodies()) this.units.set(id, this.describe(expressions, true));
    // Describing one unit can add more to this map, and the loop reaches those too.
    for (const [declaration, id] of this.unitIds) this.units.set(id, this.describe([-declaration]));
  }

  private bodies(): Map<string, Expression[]> {
    const { written, texts, declarations } = this.facts;
    const bodies = new Map<string, Expression[]>();
    for (let at = 0; at < written.length; at += WRITTEN_WIDTH) {
      if (written[at]) listAt(bodies, BODY + texts[written[at]!]).push(written[at + 2]!);
    }
    for (let index = 1; index < declarations.length / DECLARATION_WIDTH; index++) {
      const returned = this.notes.of(Note.Returned, index);
      if (returned.length) listAt(bodies, BODY + texts[this.field(index, Field.Symbol)]).push(...returned);
    }
    return bodies;
  }

  /** A root is an expression, or a declaration's index negated. Shared parts are written once, and then by number. */
  private describe(roots: readonly number[], isBody = false): Unit {
    const { expressions, items, texts, imports } = this.facts;
    const unit: Unit = { shape: '', uses: new Set() };
    const words: (string | number)[] = [];
    const numbers = new Map<number, number>();
    const refer = (part: number): void => {
      if (!numbers.has(part)) numbers.set(part, numbers.size);
      words.push(numbers.get(part)!);
    };
    const use = (declaration: number): void => {
      const id = this.unitId(declaration);
      unit.uses.add(id);
      words.push(id);
    };
    const writeNotes = (kind: Note, subject: number): void => {
      for (const note of this.notes.of(kind, subject)) {
        words.push(`note ${kind}`);
        refer(note);
      }
    };
    const write: Record<Operand, (value: number) => unknown> = {
      expression: refer,
      // Or each method's body would spell out its whole class.
      declaration: (index) => (isBody && this.field(index, Field.Symbol) ? use(index) : refer(-index)),
      text: (index) => words.push(texts[index]!),
      import: (at) => words.push(texts[imports[at]!]!),
      number: (value) => words.push(value),
    };
    roots.forEach(refer);
    for (const part of numbers.keys()) {
      if (part < 0) {
        words.push(this.field(-part, Field.Kind), this.field(-part, Field.Flags));
        write.text(this.field(-part, Field.Name));
        write.text(this.field(-part, Field.Symbol));
        for (const field of EXPRESSION_FIELDS) refer(this.field(-part, field));
        for (const kind of DECLARATION_NOTES) writeNotes(kind, -part);
        const mergesWithNamesakes = this.field(-part, Field.Kind) !== Kind.Variable || this.field(-part, Field.Members);
        if (mergesWithNamesakes || roots[0] === part) this.namesakesOf(-part).forEach(write.declaration);
        continue;
      }
      const op: Op = expressions[part]!;
      const [first, second] = [expressions[part + 1]!, expressions[part + 2]!];
      words.push(op, this.labels.get(part) ?? '');
      writeNotes(Note.Value, part);
      if (op === Op.List) {
        words.push(second);
        items.subarray(first, first + second).forEach(refer);
      } else if (op === Op.Name && this.field(first, Field.Symbol)) use(first);
      else if (op === Op.Name) this.namesakesOf(first).forEach(write.declaration);
      else OPERANDS[op].forEach((operand, index) => write[operand](index ? second : first));
    }
    unit.shape = JSON.stringify(words);
    return unit;
  }

  private unitId(declaration: number): string {
    let id = this.unitIds.get(declaration);
    if (id !== undefined) return id;
    id = `symbol ${this.facts.texts[this.field(declaration, Field.Symbol)]}`;
    while (this.takenIds.has(id)) id += "'";
    this.takenIds.add(id);
    this.unitIds.set(declaration, id);
    return id;
  }

  private namesakesOf(declaration: number): number[] {
    let head = declaration;
    while (this.previous.has(head)) head = this.previous.get(head)!;
    const namesakes: number[] = [];
    for (let link = head; link; link = this.field(link, Field.Next)) namesakes.push(link);
    return namesakes;
  }

  private field(declaration: number, field: Field): number {
    return this.facts.declarations[declaration * DECLARATION_WIDTH + field]!;
  }
}

function wildcardsOf(facts: Facts | undefined): string {
  const specifiers = facts ? [...facts.wildcards].map((at) => facts.texts[facts.imports[at]!]) : [];
  return JSON.stringify([specifiers, facts?.publicNames]);
}
