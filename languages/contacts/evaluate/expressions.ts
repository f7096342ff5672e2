import { Meaning, Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import { find } from '../../linker/names.ts';
import type { SourceFile } from '../../linker/source-file.ts';
import { Tag } from '../../linker/types.ts';
import {
  NOTHING,
  UNKNOWN_VALUE,
  concatenate,
  either,
  itemsOf,
  literalOf,
  memberOf,
  optionsOf,
  text,
} from '../values.ts';
import type { Structure, Value } from '../values.ts';
import { CallSite, resultOf } from './calls.ts';
import { Defined, Instance, valueOfDeclarations, valueOfType } from './declarations.ts';
import { indexOf } from './file-index.ts';
import type { Frame } from './frame.ts';
import { importedValue, valueMeanings, valueOfFound } from './modules.ts';
import { standardMember } from './standard.ts';

/** Types that only wrap a result. Awaiting or entering one leaves no trace in a value. */
const WRAPPERS = new Set(['Promise', 'Future', 'Awaitable', 'ContextManager', 'AsyncContextManager']);
const GLOBAL_OBJECTS = /^(?:window|globalThis|global|self)$/;

export function evaluate(frame: Frame, file: SourceFile, expression: Expression): Value {
  return expression === UNKNOWN ? UNKNOWN_VALUE : frame.session.step(() => byOperator(frame, file, expression));
}

export function evaluateAll(frame: Frame, file: SourceFile, expressions: readonly Expression[]): Value[] {
  return expressions.map((expression) => evaluate(frame, file, expression));
}

/** A member as the code reads it, which knows `process.env` and the like. */
export function readMember(object: Value, name: string): Value {
  if (object.kind === 'either') return either(object.options.map((option) => readMember(option, name)));
  if (object.kind === 'outside' && !object.parent) {
    if (name === 'default') return object;
    if (GLOBAL_OBJECTS.test(object.origin)) return { kind: 'outside', origin: name };
  }
  return standardMember(object, name) ?? memberOf(object, name);
}

function byOperator(frame: Frame, file: SourceFile, expression: Expression): Value {
  const first = file.first(expression);
  const second = file.second(expression);
  const op = file.op(expression);
  if (op === Op.Builtin || op === Op.Union || op === Op.Unknown) {
    const [noted] = indexOf(file).notes.of(Note.Value, expression);
    if (noted) {
      const value = evaluate(frame, file, noted);
      // A cast still tells what an unknown value is.
      if (value.kind !== 'unknown' || op !== Op.Union) return value;
      const typed = valueOfType(frame, file, expression);
      return typed.kind === 'unknown' ? value : typed;
    }
  }
  switch (op) {
    case Op.Nothing:
      return NOTHING;
    case Op.Text:
      return second ? UNKNOWN_VALUE : text([file.text(first)]);
    case Op.Truth:
      return { kind: first ? 'true' : 'false' };
    case Op.Integer:
      return text([String(first)]);
    case Op.Template:
      return concatenate(evaluateAll(frame, file, file.list(first)));
    case Op.Name:
      return valueOfDeclarations(frame, file.declaration(first).namesakes);
    case Op.Declared:
      return valueOfDeclarations(frame, [file.declaration(first)]);
    case Op.Free: {
      const name = file.text(first);
      const mayBeImported =
        second !== UNKNOWN || (file.facts.wildcards.length > 0 && file.program.rules.wildcardsEnterScope);
      const imported = mayBeImported
        ? valueOfFound(frame, find(file, expression, valueMeanings(file.program)))
        : NOTHING;
      return imported.kind === 'nothing' ? { kind: 'outside', origin: name } : imported;
    }
    case Op.Unqualified: {
      const isMember = find(file, first, Meaning.Value | Meaning.Type).some(({ tag }) => tag === Tag.Declarations);
      return evaluate(frame, file, isMember ? first : second);
    }
    case Op.Module:
    case Op.Required:
      return importedValue(frame, file, first, op === Op.Required);
    case Op.Member:
      return readMember(evaluate(frame, file, first), file.text(second));
    case Op.Destructured: {
      // An outside type that is matched by position only wraps its content.
      const name = file.text(file.second(second));
      const subject = evaluate(frame, file, second);
      return name === '0' && evaluate(frame, file, first).kind === 'outside' ? subject : readMember(subject, name);
    }
    case Op.Index:
      return indexed(evaluate(frame, file, first), evaluate(frame, file, second));
    case Op.Call:
    case Op.New:
      return resultOf(new CallSite(frame, file, expression));
    case Op.This: {
      const owner = valueOfDeclarations(frame.session.root, [file.declaration(first)]);
      if (!(owner instanceof Defined) || owner.definition?.kind !== 'class') return owner;
      return frame.self ?? new Instance(owner, soleMaking(frame, owner));
    }
    case Op.Super: {
      const [base] = file.declaration(first).bases;
      return base ? valueOfType(frame, file, base) : UNKNOWN_VALUE;
    }
    case Op.ClassOf: {
      const instance = evaluate(frame, file, first);
      return instance instanceof Instance ? instance.type : instance;
    }
    case Op.Union:
      return either(evaluateAll(frame, file, file.list(first)));
    case Op.Intersection:
      return merged(evaluateAll(frame, file, file.list(first)));
    case Op.Tuple:
    case Op.Sequence:
      return { kind: 'list', items: () => itemsIn(frame, file, file.list(first)) };
    case Op.Dictionary:
      return dictionary(frame, file, file.list(first));
    case Op.Element: {
      const item = file === frame.session.file ? frame.argumentFor(expression) : undefined;
      if (item) return item;
      const iterable = evaluate(frame, file, first);
      return iterable.kind === 'list' ? either(iterable.items()) : UNKNOWN_VALUE;
    }
    case Op.Builtin:
      if (file.text(first) === 'ImportMeta') return { kind: 'outside', origin: 'import.meta' };
      return WRAPPERS.has(file.text(first)) ? evaluate(frame, file, file.list(second)[0] ?? UNKNOWN) : UNKNOWN_VALUE;
    case Op.Instance:
    case Op.ParameterOf:
      return valueOfType(frame, file, expression);
    case Op.Assigned:
      return evaluate(frame, file, second);
    case Op.Common:
    case Op.Applied:
    case Op.Keyword:
    case Op.Await:
      return evaluate(frame, file, first);
    default:
      return op >= Op.Narrowed ? evaluate(frame, file, first) : UNKNOWN_VALUE;
  }
}

/** Where the file that is being linked makes one instance of its own class, `this` stands for that one. */
function soleMaking({ session }: Frame, { declaration }: Defined): CallSite | undefined {
  const { file, root } = session;
  const [only, ...others] = declaration.file === file ? indexOf(file).callsNamed(declaration.name) : [];
  const call = only === undefined || others.length > 0 ? undefined : new CallSite(root, file, only);
  return call?.callee instanceof Defined && call.callee.declaration === declaration ? call : undefined;
}

function indexed(object: Value, key: Value): Value {
  const names = optionsOf(key).map(literalOf);
  const members = names.map((name) => {
    if (name === undefined) return UNKNOWN_VALUE;
    if (object.kind === 'text') return UNKNOWN_VALUE;
    return object.kind === 'list' ? (object.items()[Number(name)] ?? UNKNOWN_VALUE) : readMember(object, name);
  });
  return members.length ? either(members) : UNKNOWN_VALUE;
}

function itemsIn(frame: Frame, file: SourceFile, items: readonly Expression[]): Value[] {
  return items.flatMap((item) =>
    file.op(item) === Op.Spread ? itemsOf(evaluate(frame, file, file.first(item))) : [evaluate(frame, file, item)],
  );
}

/** Earlier parts hide later ones. One that cannot be seen into may or may not. */
function merged(parts: readonly Value[]): Value {
  if (parts.length === 1) return parts[0]!;
  const outside = parts.find((part) => part.kind === 'outside');
  if (outside && parts.every((part) => part.kind !== 'structure' || !part.names().length)) return outside;
  return {
    kind: 'structure',
    names: () => [...new Set(parts.flatMap((part) => (part.kind === 'structure' ? part.names() : [])))],
    get(name) {
      const candidates: Value[] = [];
      for (const part of parts) {
        const member = memberOf(part, name);
        candidates.push(member);
        if (part.kind === 'structure' && member.kind !== 'nothing') break;
      }
      return either(candidates);
    },
  };
}

function dictionary(frame: Frame, file: SourceFile, entries: readonly Expression[]): Value {
  const values = new Map<string, Expression>();
  const rest: Value[] = [];
  for (let at = 0; at < entries.length; at += 2) {
    const key = entries[at]!;
    const name = file.op(key) === Op.Spread ? undefined : literalOf(evaluate(frame, file, key));
    if (name !== undefined) values.set(name, entries[at + 1]!);
    else rest.push(file.op(key) === Op.Spread ? evaluate(frame, file, file.first(key)) : UNKNOWN_VALUE);
  }
  const own: Structure = {
    kind: 'structure',
    names: () => [...values.keys()],
    get: (name) => (values.has(name) ? evaluate(frame, file, values.get(name)!) : NOTHING),
  };
  return merged([own, ...rest]);
}
