import type { OutlineSymbol } from '../../contracts/parsing.ts';
import { Flag, Kind, Meaning, Op, UNKNOWN, type Expression } from '../facts/model.ts';
import type { SymbolDetails } from '../facts/outline.ts';
import type { Declaration } from '../facts/scope.ts';
import { textOf } from '../tree-sitter/tokens.ts';
import type { Frame } from './frame.ts';
import { pathOf, type Node } from './syntax.ts';

/** Python has one namespace. */
const ANY_MEANING = Meaning.Value | Meaning.Type | Meaning.Namespace;
/** With more assignments than this, a name stands for all of them and they are not listed at each use. */
const MOST_LISTED = 8;
/** Projects often pass the forms of `typing` through a module of their own, to support older Pythons. */
const TYPING_MODULE = /typing|compat|^collections\.abc$|^builtins$|^abc$/;

/** Every declaration of a name, in the scope where Python would find it. */
export function lookUp(frame: Frame, name: string): Expression {
  let { scope } = frame.foreignNames?.get(name) ?? frame;
  // A class body sees the outer name until it has bound its own.
  if (frame.kind === 'class' && scope === frame.scope && !scope.own(name)) scope = scope.parent!;
  return frame.facts.name(scope, name, ANY_MEANING);
}

/** The same in an annotation, where a method or field called `list` or `date` does not hide the type. */
export function lookUpType(frame: Frame, name: string): Expression {
  const member = frame.kind === 'class' ? frame.scope.own(name) : undefined;
  const isHidden = member && (member.kind === Kind.Function || (member.kind === Kind.Variable && member.type));
  return isHidden ? frame.facts.name(frame.scope.parent!, name, ANY_MEANING) : lookUp(frame, name);
}

/** The value of a name here: that of the assignments that reach this point, narrowed by conditions. */
export function valueOfName(frame: Frame, name: string): Expression {
  const known = frame.flow.get(name);
  if (known !== undefined) return known;
  const earlier: Expression[] = [];
  for (let declaration = frame.scope.own(name); declaration; declaration = declaration.next) {
    if (declaration.flags & Flag.Overload || earlier.length === MOST_LISTED) return lookUp(frame, name);
    earlier.push(exactly(frame, declaration));
  }
  return earlier.length > 0 ? frame.facts.union(earlier) : lookUp(frame, name);
}

/** The value of `a` or `a.b.c`, without recording a use. */
export function valueOfPath(frame: Frame, path: string): Expression {
  const dot = path.lastIndexOf('.');
  if (dot < 0) return valueOfName(frame, path);
  return frame.flow.get(path) ?? memberOf(frame, valueOfPath(frame, path.slice(0, dot)), path.slice(dot + 1));
}

export function memberOf({ facts }: Frame, object: Expression, name: string): Expression {
  return name === '__class__' ? facts.wrap(Op.ClassOf, object) : facts.member(object, name);
}

/** The result of a method that the language calls by itself, such as `__enter__`. */
export function implicitCall({ facts }: Frame, object: Expression, method: string, values?: Expression[]): Expression {
  return object === UNKNOWN ? UNKNOWN : facts.call(Op.Call, facts.member(object, method), values);
}

/** The frame in which an assignment to this name lands. */
export function homeOf(frame: Frame, name: string): Frame {
  return frame.foreignNames?.get(name) ?? frame;
}

/** Declares a name, and makes it the one that reaches the code after it. */
export function bindName(frame: Frame, kind: Kind, name: string, value: Expression = UNKNOWN): Declaration {
  const { facts } = frame;
  const home = homeOf(frame, name);
  const first = home.scope.own(name);
  if (first && frame.isRuntimeOnly) return facts.declare(kind, name);
  const declaration = facts.declare(kind, name, home.scope);
  declaration.value = value;
  if (home.kind === 'class') addMember(home.enclosingClass!.declaration, declaration);

  if (first && first.flags & Flag.Overload) {
    frame.flow.assign(name, undefined);
  } else if (first?.kind === Kind.Variable && first.type !== UNKNOWN && kind === Kind.Variable) {
    frame.assign(name, narrowedByAssignment(frame, exactly(frame, first), value));
  } else if (first || frame.knowsPaths) {
    frame.assign(name, exactly(frame, declaration));
  } else if (frame.kind !== 'module' && frame.kind !== 'class') {
    // Modules and classes bind thousands of names once each, and `valueOfName` finds those without the flow.
    frame.narrow(name, exactly(frame, declaration));
  }
  return declaration;
}

/** A variable or attribute just after it was given a value. */
export function narrowedByAssignment({ facts }: Frame, declared: Expression, value: Expression): Expression {
  return value === UNKNOWN || value === facts.nothing ? declared : facts.pair(Op.Assigned, declared, value);
}

export function addMember(owner: Declaration, member: Declaration): void {
  if (member.name.startsWith('__') && !member.name.endsWith('__')) member.flags |= Flag.Private;
  (owner.members ??= []).push(member);
}

export function addSymbol(frame: Frame, details: SymbolDetails): OutlineSymbol {
  const home = homeOf(frame, details.name);
  const kept = frame.isRuntimeOnly && details.type === 'Variable' ? home.scope.own(details.name)?.symbol : undefined;
  return kept ?? frame.file.outline.add(home.symbol, home.scope, details);
}

export function exactly({ facts, file }: Frame, declaration: Declaration): Expression {
  const expression = facts.declared(declaration);
  file.declarations.set(expression, declaration);
  return expression;
}

export function readForeignNames(frame: Frame, statement: Node): void {
  for (const child of statement.children) {
    const name = textOf(frame.text, child);
    const candidates: Frame[] = [];
    for (let outer = frame.parent; outer; outer = outer.parent) {
      if (outer.kind === (statement.type === 'global_statement' ? 'module' : 'function')) candidates.push(outer);
    }
    const home = candidates.find((outer) => outer.scope.own(name)) ?? candidates[0];
    if (home) (frame.foreignNames ??= new Map()).set(name, home);
  }
}

/**
 * The standard name behind a builtin or a form of `typing`, however it was imported: `Optional` for `t.Optional`.
 * Empty for anything that the project defines or imports from elsewhere.
 */
export function standardName(frame: Frame, node: Node | undefined): string {
  const path = pathOf(frame.text, node);
  if (!path) return '';
  const dot = path.indexOf('.');
  const root = dot < 0 ? path : path.slice(0, dot);
  const declaration = (frame.kind === 'class' ? frame.scope.parent! : frame.scope).find(root, ANY_MEANING);
  if (!declaration) return dot < 0 ? path : '';
  if (declaration.kind !== Kind.Import) return '';
  const origin = frame.file.origins.get(root) + path.slice(root.length);
  const last = origin.lastIndexOf('.');
  return last > 0 && TYPING_MODULE.test(origin.slice(0, last)) ? origin.slice(last + 1) : '';
}
