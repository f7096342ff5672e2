import { Field, Flag, Kind, Meaning, Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import { find } from '../../linker/names.ts';
import { membersOf } from '../../linker/parts.ts';
import type { Declaration, SourceFile } from '../../linker/source-file.ts';
import { Tag } from '../../linker/types.ts';
import { NOTHING, UNKNOWN_VALUE, concatenate, either, itemsOf, memberOf, optionsOf, textsOf } from '../values.ts';
import type { Call, Definition, Outside, Structure, Value } from '../values.ts';
import { CallSite, dependOnBody, forwarded, frameOfCall, returnedBy } from './calls.ts';
import { evaluate, evaluateAll } from './expressions.ts';
import { indexOf } from './file-index.ts';
import { Frame } from './frame.ts';
import { RUST_WRAPPER } from './rust.ts';
import { settingOf } from './standard.ts';

const MOST_ANCESTORS = 30;

/** What same-named declarations give a name. */
export function valueOfDeclarations(frame: Frame, declarations: readonly Declaration[]): Value {
  if (declarations.length === 1) return valueOfDeclaration(frame, declarations[0]!);
  // A type, an overload or a bare annotation says less than a namesake that has a value.
  const valued = declarations.filter(hasValue);
  return either((valued.length ? valued : declarations.slice(0, 1)).map((each) => valueOfDeclaration(frame, each)));
}

/** A value that is known by its type alone. */
export function valueOfType(frame: Frame, file: SourceFile, type: Expression): Value {
  const first = file.first(type);
  const second = file.second(type);
  switch (file.op(type)) {
    case Op.Union:
      return either(file.list(first).map((part) => valueOfType(frame, file, part)));
    case Op.Instance: {
      const named = evaluate(frame, file, first);
      const wrapper = file.program.rules.traits ? RUST_WRAPPER : /^Promise$/;
      if (named.kind === 'outside' && wrapper.test(named.origin)) {
        return valueOfType(frame, file, file.list(second)[0] ?? UNKNOWN);
      }
      // A global type, such as `str` or `Map`, leads to no framework.
      if (named.kind === 'outside' && isGlobal(file, first)) return UNKNOWN_VALUE;
      if (named.kind === 'outside' && !named.origin.endsWith(')')) {
        return { kind: 'outside', origin: `${named.origin}()`, parent: named };
      }
      return named instanceof Defined && named.isClass ? new Instance(named) : named;
    }
    case Op.ParameterOf: {
      const taker =
        file.op(first) === Op.Expected
          ? calleeOfTaker(frame, file, file.first(first))
          : valueOfType(frame, file, first);
      return taker.kind === 'outside'
        ? { kind: 'outside', origin: `${taker.origin}<${second}>`, parent: taker }
        : UNKNOWN_VALUE;
    }
    case Op.Text:
    case Op.Integer:
      return UNKNOWN_VALUE;
    default:
      return evaluate(frame, file, type);
  }
}

/** A class, function, object literal or enum of the repository, as a value. */
export class Defined implements Structure {
  readonly kind = 'structure';
  readonly definition: Definition | undefined;
  private lineage: { ancestors: Defined[]; outside: Outside[] } | undefined;

  constructor(
    readonly frame: Frame,
    readonly declaration: Declaration,
  ) {
    if (this.isClass || declaration.kind === Kind.Function) this.definition = definitionOf(frame, declaration);
  }

  get isClass(): boolean {
    return this.declaration.kind === Kind.Class || this.declaration.kind === Kind.Interface;
  }

  get ancestry(): { ancestors: Defined[]; outside: Outside[] } {
    if (this.lineage) return this.lineage;
    const classes: Defined[] = [this];
    const outside: Outside[] = [];
    for (const { frame, declaration } of classes) {
      const { file } = declaration;
      for (const base of declaration.bases) {
        const value = evaluate(frame, file, file.op(base) === Op.Instance ? file.first(base) : base);
        if (value.kind === 'outside') outside.push({ ...value, heir: this.definition });
        else if (
          value instanceof Defined &&
          classes.length < MOST_ANCESTORS &&
          !classes.some((each) => each.declaration === value.declaration)
        ) {
          classes.push(value);
        }
      }
    }
    return (this.lineage = { ancestors: classes.slice(1), outside });
  }

  names(): string[] {
    return [...this.declaration.members.keys()];
  }

  get(name: string): Value {
    const members = this.membersNamed(name);
    if (members) return valueOfDeclarations(this.frame, members);
    const [base] = this.ancestry.outside;
    return base ? memberOf(base, name) : NOTHING;
  }

  membersNamed(name: string): readonly Declaration[] | undefined {
    const own = membersOf(this.declaration).get(name);
    return own ?? this.ancestry.ancestors.map(({ declaration }) => membersOf(declaration).get(name)).find(Boolean);
  }
}

export class Instance implements Structure {
  readonly kind = 'structure';
  readonly definition: Definition | undefined;
  private fields: Frame | undefined;

  constructor(
    readonly type: Defined,
    readonly call?: CallSite,
  ) {
    this.definition = type.definition;
  }

  names(): string[] {
    return [];
  }

  get(name: string): Value {
    const members = this.type.membersNamed(name);
    if (!members) {
      const base = this.asOutside();
      return base ? memberOf(base, name) : { kind: 'unknown', name };
    }
    const { frame } = this;
    const value = valueOfDeclarations(frame, members);
    const [member] = members;
    if (member!.has(Flag.Getter) && value instanceof Defined) return returnedBy(frame, value.declaration);
    if (value.kind === 'outside' && !value.call && member!.file.program.rules.structural) {
      return { ...value, field: member!.nodeId ?? `${this.definition!.label}#untraced` };
    }
    return (member!.kind === Kind.Variable && settingOf(this.type, name, value)) || value;
  }

  asOutside(): Outside | undefined {
    const [base] = this.type.ancestry.outside;
    return (
      base && { kind: 'outside', origin: `${base.origin}()`, parent: base, heir: base.heir, call: this.baseCall() }
    );
  }

  /** The call that made it, with the keywords that its constructor passes on to the outside class. */
  private baseCall(): Call | undefined {
    const { call, initialiser } = this;
    if (!call || !initialiser) return call;
    const { file } = initialiser;
    dependOnBody(initialiser);
    const inner = indexOf(file)
      .writtenIn(initialiser)
      .find((each) => file.op(file.first(each)) === Op.Member && file.op(file.first(file.first(each))) === Op.Super);
    if (!inner) return undefined;
    return forwarded(call, new CallSite(this.frame, file, inner));
  }

  private get initialiser(): Declaration | undefined {
    const { type } = this;
    return type.membersNamed(type.declaration.file.program.rules.constructorMember)?.findLast(hasValue);
  }

  /** Fields are set in the constructor, from what was passed to it. */
  private get frame(): Frame {
    if (this.fields) return this.fields;
    const { type, call } = this;
    const constructor = call && this.initialiser;
    const own = new Frame(type.frame.session, type.frame, undefined, this);
    return (this.fields = constructor ? frameOfCall(own, constructor, call) : own);
  }
}

export function definitionOf(frame: Frame, declaration: Declaration): Definition {
  const { file, kind, index } = declaration;
  const ancestry = (): Defined['ancestry'] => new Defined(frame, declaration).ancestry;
  return {
    kind: kind === Kind.Function ? 'function' : kind === Kind.Class || kind === Kind.Interface ? 'class' : 'field',
    name: declaration.name,
    id: declaration.nodeId,
    get label() {
      const taker = declaration.nodeId ? undefined : indexOf(file).takerOf(declaration);
      return declaration.nodeId ?? (taker ? indexOf(file).callId(taker) : `${file.path}#${declaration.name}`);
    },
    value: () => valueOfDeclaration(frame, declaration),
    result: () => returnedBy(frame, declaration),
    decorators: () =>
      indexOf(file)
        .notes.of(Note.Decorator, index)
        .map((each): Call => new CallSite(frame, file, each)),
    parameters: () => declaration.parameters.map((each) => definitionOf(frame, each)),
    members: () => file.declarationsIn(file.field(index, Field.Members)).map((each) => definitionOf(frame, each)),
    ancestors: () => ancestry().ancestors.flatMap(({ definition }) => definition ?? []),
    outsideBases: () => ancestry().outside,
  };
}

/** A free name is, unless a package that the file opens may hold it. */
function isGlobal(file: SourceFile, name: Expression): boolean {
  if (file.op(name) === Op.Unqualified) return isGlobal(file, file.second(name));
  if (file.op(name) !== Op.Free || file.program.rules.contactHint?.test(file.text(file.first(name)))) return false;
  return file.second(name) === UNKNOWN || !find(file, name, Meaning.Type).some(({ tag }) => tag === Tag.Outside);
}

function hasValue(declaration: Declaration): boolean {
  const { kind, file, index } = declaration;
  if (kind === Kind.Variable)
    return (
      declaration.value !== UNKNOWN ||
      declaration.type === UNKNOWN ||
      indexOf(file).notes.of(Note.Held, index).length > 0
    );
  return kind !== Kind.Interface && kind !== Kind.TypeAlias && !declaration.has(Flag.Overload);
}

function valueOfDeclaration(inner: Frame, declaration: Declaration): Value {
  const { file, kind, index } = declaration;
  // What is declared at the top of a module sees no call's arguments.
  const isTop =
    kind === Kind.Import || (declaration.hasSymbol && file.text(file.field(index, Field.Symbol)) === declaration.name);
  const frame = isTop ? inner.session.root : inner;
  return frame.remember(declaration, () => {
    switch (kind) {
      case Kind.Variable:
        return withStored(frame, declaration, variable(frame, declaration));
      case Kind.Import:
        return named(evaluate(frame, file, declaration.value), declaration);
      case Kind.TypeAlias:
        return valueOfType(frame, file, declaration.type);
      case Kind.TypeParameter:
        return UNKNOWN_VALUE;
      case Kind.Object:
        return withStored(frame, declaration, new Defined(frame, declaration));
      default:
        return new Defined(frame, declaration);
    }
  });
}

function variable(frame: Frame, declaration: Declaration): Value {
  const { file, index, value: first } = declaration;
  if (declaration.has(Flag.Receiver) && first) return evaluate(frame, file, first);
  const { notes } = indexOf(file);
  const held = notes.of(Note.Held, index);
  const owner = declaration.hasSymbol ? undefined : indexOf(file).functionOf(declaration);
  let value: Value;
  if (owner) {
    value = frame.argumentFor(declaration) ?? hole(frame, declaration, owner);
    if (value.kind === 'nothing') value = either(evaluateAll(frame, file, held));
    else if (held.length > Number(declaration.has(Flag.Optional))) {
      value = either([value, ...evaluateAll(frame, file, held.slice(Number(declaration.has(Flag.Optional))))]);
    }
  } else {
    // A member of a Python enum is an instance of its class, and a field from a parameter has that parameter's default.
    const isStandIn = held.length > 0 && (file.op(first) === Op.Instance || first === UNKNOWN);
    value = either(evaluateAll(frame, file, isStandIn ? held : [first, ...held]));
  }
  if (
    declaration.type !== UNKNOWN &&
    optionsOf(value).every(({ kind }) => kind === 'unknown') &&
    !(owner && value.kind === 'nothing')
  ) {
    const typed = valueOfType(frame, file, declaration.type);
    if (optionsOf(typed).some(({ kind }) => kind !== 'unknown')) value = withParameter(typed, value);
  }
  const appended = notes.of(Note.Appended, index);
  return named(appended.length ? extended(value, evaluateAll(frame, file, appended)) : value, declaration);
}

/** A URL whose parts are assigned later is unknown, and an object holds what it is given later too. */
function withStored(frame: Frame, { file, index }: Declaration, value: Value): Value {
  const stored = indexOf(file).notes.of(Note.Stored, index);
  if (stored.length === 0) return value;
  if (optionsOf(value).some(({ kind }) => kind === 'text')) return UNKNOWN_VALUE;
  if (value.kind !== 'structure' || value.definition || value.path) return value;
  const nameOf = (keyword: Expression): string => file.text(file.second(keyword));
  return {
    kind: 'structure',
    names: () => [...new Set([...value.names(), ...stored.map(nameOf)])],
    get: (name) =>
      either([
        value.get(name),
        ...evaluateAll(
          frame,
          file,
          stored.filter((each) => nameOf(each) === name),
        ),
      ]),
  };
}

function hole(frame: Frame, declaration: Declaration, owner: Declaration): Value {
  const { file, name, value } = declaration;
  const position = owner.parameters.filter((each) => !each.has(Flag.Receiver)).indexOf(declaration);
  const unknown: Value = {
    kind: 'unknown',
    name,
    isPassed: true,
    parameter: { name, position, owner: definitionOf(frame, owner) },
  };
  const expected = file.op(value) === Op.ParameterOf ? valueOfType(frame, file, value) : UNKNOWN_VALUE;
  return expected.kind === 'outside' ? withParameter(expected, unknown) : unknown;
}

function withParameter(typed: Value, untyped: Value): Value {
  if (untyped.kind !== 'unknown' || !untyped.isPassed) return typed;
  // An interface or a type literal says nothing of the texts that a caller put into it.
  if (typed.kind === 'structure' && !(typed instanceof Instance && typed.type.declaration.kind === Kind.Class)) {
    const get = (name: string): Value => {
      const member = typed.get(name);
      return member.kind === 'outside' || member.kind === 'structure' ? member : memberOf(untyped, name);
    };
    return { kind: 'structure', names: () => [], get };
  }
  return typed.kind === 'outside' ? { ...typed, parameter: untyped.parameter } : typed;
}

function calleeOfTaker(frame: Frame, file: SourceFile, expression: Expression): Value {
  const call = new CallSite(frame, file, expression);
  const { callee } = call;
  return callee.kind === 'outside'
    ? { kind: 'outside', origin: `${callee.origin}()`, parent: callee, call }
    : UNKNOWN_VALUE;
}

/** Which of the additions to a text happen cannot be told, so only a query string is taken as written. */
function extended(value: Value, additions: readonly Value[]): Value {
  if (value.kind === 'list') return { kind: 'list', items: () => [value, ...additions].flatMap(itemsOf) };
  const isQuery = additions.flatMap(textsOf).every(([first]) => typeof first === 'string' && /^[?&]/.test(first));
  if (optionsOf(value).some(({ kind }) => kind === 'text'))
    return concatenate([value, isQuery ? additions[0]! : UNKNOWN_VALUE]);
  return value.kind === 'outside'
    ? { kind: 'list', items: () => [value, ...additions.flatMap(itemsOf)] }
    : UNKNOWN_VALUE;
}

function named(value: Value, { name }: Declaration): Value {
  return value.kind === 'unknown' && !value.name ? { ...value, name } : value;
}
