import type { Evidence } from '../../contracts/graph.ts';
import { EXPRESSION_WIDTH, Flag, Kind, Note, Op, UNKNOWN, type Expression } from '../facts/model.ts';
import { lastName } from '../facts/notes.ts';
import { findCalled } from '../linker/nominal/overloads.ts';
import type { Declaration, SourceFile } from '../linker/source-file.ts';
import { Tag } from '../linker/types.ts';
import { CallSite, dependOnBody, frameOfCall, isTextType } from './evaluate/calls.ts';
import { Defined } from './evaluate/declarations.ts';
import { evaluate } from './evaluate/expressions.ts';
import { indexOf } from './evaluate/file-index.ts';
import type { Frame } from './evaluate/frame.ts';
import type { Finding } from './framework.ts';
import { CALL_RULES, KEY_SHAPES, READ_RULES, WAKING_NAMES, Wakes } from './rules.ts';
import { NOTHING, optionsOf, type Outside, type Value } from './values.ts';

const DEEPEST_WRAPPER = 3;
/** A function with more calls in it is no thin wrapper. */
const MOST_CALLS = 40;
const CONSTANT = /^[A-Z][A-Z\d_]{2,}$/;

interface Found {
  findings: Finding[];
  evidence: Evidence;
}

/** What the rules find in a call or a subscript, or in the function of the repository that it calls. */
export function findIn(frame: Frame, file: SourceFile, expression: Expression, depth = 0): Found {
  if (file.op(expression) === Op.Index) {
    const key = (): Value => evaluate(frame, file, file.second(expression));
    return { findings: findInRead(frame, file, expression, key), evidence: 'exact' };
  }
  const call = new CallSite(frame, file, expression);
  const found: Found = { findings: [], evidence: 'exact' };
  if (file.program.rules.nominal && !mayTouchOutside(file, expression)) return found;
  for (const callee of call.callees) {
    if (callee.kind === 'outside') {
      for (const rule of CALL_RULES)
        if (rule.origin.test(callee.origin)) found.findings.push(...rule.find(call, callee));
      if (isKnownByType(callee)) found.evidence = 'inferred';
    } else if (callee instanceof Defined && depth < DEEPEST_WRAPPER && file.second(expression) !== UNKNOWN) {
      found.findings.push(...findInWrapper(callee, call, depth));
      found.evidence = 'inferred';
    }
  }
  return found;
}

/** `read` is a `Member` or an `Index`. */
export function findInRead(frame: Frame, file: SourceFile, read: Expression, key: () => Value): Finding[] {
  return optionsOf(evaluate(frame, file, file.first(read))).flatMap((object) => {
    if (object.kind !== 'outside') return [];
    const rules = READ_RULES.filter(({ origin }) => origin.test(object.origin));
    return rules.flatMap((rule) => rule.find(key(), fallbackOf(frame, file, read), object));
  });
}

/** Whether a call has an argument that a wrapper could make a key of. It looks at this file's facts alone. */
export function passesKey(file: SourceFile, call: Expression): boolean {
  const { items } = file.facts;
  const list = file.second(call);
  for (let at = file.first(list), end = at + Math.min(file.second(list), 3); at < end; at++) {
    if (mayBeKey(file, items[at]!, true)) return true;
  }
  return false;
}

function mayBeKey(file: SourceFile, expression: Expression, looksInside: boolean): boolean {
  const first = file.first(expression);
  switch (file.op(expression)) {
    case Op.Text: {
      const text = file.text(first);
      return KEY_SHAPES.some((shape) => shape.test(text));
    }
    case Op.Keyword:
      return mayBeKey(file, first, looksInside);
    case Op.Builtin: {
      if (file.text(first) !== file.program.rules.stringType) return false;
      const [value] = indexOf(file).notes.of(Note.Value, expression);
      if (value === undefined) return false;
      const parts = file.op(value) === Op.Template ? file.list(file.first(value)) : [value];
      return parts.some((part) => mayBeKey(file, part, false));
    }
    case Op.Member:
      return CONSTANT.test(file.text(file.second(expression))) || (looksInside && isConstant(file, first));
    case Op.Name:
    case Op.Declared: {
      if (isConstant(file, expression)) return true;
      if (!looksInside) return false;
      const declaration = file.declaration(first);
      if (declaration.kind === Kind.Variable) return mayBeKey(file, declaration.value, false);
      if (declaration.kind !== Kind.Object) return false;
      return [...declaration.members.values()].some(([member]) => mayBeKey(file, member!.value, false));
    }
    case Op.Call:
      // `'/users/{}'.format(id)`, and Python's `+` and `%`.
      return file.op(first) === Op.Member && looksInside && mayBeKey(file, file.first(first), true);
    default:
      return false;
  }
}

/** Declared types tell at little cost that a callee is a container's method, or takes no text. */
function mayTouchOutside(file: SourceFile, call: Expression): boolean {
  return findCalled(file, call).some((found) => found.tag !== Tag.Declarations || found.declarations.some(takesText));
}

function takesText({ file, parameters }: Declaration): boolean {
  return !file.isStub && parameters.some(({ type }) => isTextType(file, type));
}

function isConstant(file: SourceFile, expression: Expression): boolean {
  return CONSTANT.test(file.text(lastName(file.facts, expression)));
}

function findInWrapper(wrapper: Defined, call: CallSite, depth: number): Finding[] {
  const { declaration } = wrapper;
  const { file } = declaration;
  if (declaration.kind !== Kind.Function || !declaration.hasSymbol) return [];
  dependOnBody(declaration);
  const written = indexOf(file).writtenIn(declaration);
  if (written.length > MOST_CALLS) return [];
  const frame = frameOfCall(wrapper.frame, declaration, call);
  return written.flatMap((inner) => {
    if (!mayPassOn(file, inner, declaration)) return [];
    const { findings } = findIn(frame, file, inner, depth + 1);
    // What the function finds without its arguments is its own.
    return findings.length && !findIn(frame.session.root, file, inner, depth + 1).findings.length ? findings : [];
  });
}

function mayPassOn(file: SourceFile, inner: Expression, wrapper: Declaration): boolean {
  const wakes = WAKING_NAMES.get(file.text(lastName(file.facts, file.first(inner)))) ?? 0;
  if (file.op(inner) === Op.Index) return (wakes & Wakes.Read) !== 0;
  if (wakes & Wakes.Call) return true;
  const { parameters } = wrapper;
  const mentions = (expression: Expression, depth: number): boolean => {
    const op = file.op(expression);
    const first = file.first(expression);
    if (op === Op.Keyword || op === Op.Member || op >= Op.Narrowed) return mentions(first, depth);
    if (op === Op.Name || op === Op.Declared) {
      const declaration = file.declaration(first);
      if (parameters.includes(declaration)) return !declaration.has(Flag.Receiver);
      const values = [declaration.value, ...[...declaration.members.values()].map(([member]) => member!.value)];
      return depth > 0 && !declaration.hasSymbol && values.some((value) => mentions(value, depth - 1));
    }
    if (op === Op.Intersection || op === Op.Template) return file.list(first).some((part) => mentions(part, depth));
    return (
      op === Op.Builtin &&
      indexOf(file)
        .notes.of(Note.Value, expression)
        .some((value) => mentions(value, depth))
    );
  };
  return file.list(file.second(inner)).some((argument) => mentions(argument, 2));
}

function fallbackOf(frame: Frame, file: SourceFile, read: Expression): Value {
  const { expressions, items } = file.facts;
  // The choice is made just after its parts.
  for (let at = read; at < Math.min(expressions.length, read + 40 * EXPRESSION_WIDTH); at += EXPRESSION_WIDTH) {
    const start = file.op(at) === Op.Union ? file.first(file.first(at)) : undefined;
    if (start !== undefined && items[start] === read) return evaluate(frame, file, items[start + 1]!);
  }
  return NOTHING;
}

export function isKnownByType(value: Outside | undefined): boolean {
  return value !== undefined && ((/[)>]$/.test(value.origin) && !value.call) || isKnownByType(value.parent));
}
