import { lastName } from '../../facts/notes.ts';
import { findCalled } from '../../linker/nominal/overloads.ts';
import { targetsOf } from '../../linker/targets.ts';
import { Field, Flag, Kind, Meaning, Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import type { Declaration, SourceFile } from '../../linker/source-file.ts';
import { bodyKey } from '../../linker/surface.ts';
import {
  NOTHING,
  UNKNOWN_VALUE,
  either,
  makersOf,
  memberOf,
  optionsOf,
  type Call,
  type Place,
  type Value,
} from '../values.ts';
import { Defined, Instance, valueOfType } from './declarations.ts';
import { evaluate, evaluateAll, readMember } from './expressions.ts';
import { indexOf } from './file-index.ts';
import { Frame } from './frame.ts';
import { rustCall, rustMethod } from './rust.ts';
import { standardCall, standardMethod } from './standard.ts';

/** A call in the facts. Any other expression reads as a call of itself without arguments, as a bare decorator is. */
export class CallSite implements Call {
  private readonly written: readonly Expression[];
  private readonly values = new Map<Expression, Value>();
  readonly calleeExpression: Expression;

  constructor(
    readonly frame: Frame,
    readonly file: SourceFile,
    readonly expression: Expression,
  ) {
    const isCall = file.op(expression) === Op.Call || file.op(expression) === Op.New;
    this.calleeExpression = isCall ? file.first(expression) : expression;
    this.written = isCall ? file.list(file.second(expression)) : [];
  }

  get id(): string {
    const id = indexOf(this.file).callId(this.expression);
    // What a base class makes for a field is another object in each class that extends it.
    const heir = this.frame.self?.definition?.id;
    return heir && !id.startsWith(`${heir}.`) && !id.startsWith(`${heir}#`) ? `${heir}#${id}` : id;
  }

  get place(): Place | undefined {
    return this.file === this.frame.session.file ? indexOf(this.file).placeOf(this.expression) : undefined;
  }

  get callee(): Value {
    return this.valueOf(this.calleeExpression);
  }

  get receiverName(): string {
    const { file, calleeExpression } = this;
    return file.op(calleeExpression) === Op.Member ? file.text(lastName(file.facts, file.first(calleeExpression))) : '';
  }

  get count(): number {
    return this.written.filter((each) => this.file.op(each) !== Op.Keyword).length;
  }

  argument(position: number, keyword?: string): Value {
    const { file, written } = this;
    const named = keyword === undefined ? undefined : this.withKeyword(keyword);
    if (named) return this.valueOf(named);
    for (const [index, argument] of written.entries()) {
      if (file.op(argument) === Op.Spread) return this.spreadFrom(argument, keyword);
      if (index === position && file.op(argument) !== Op.Keyword) return this.valueOf(argument);
    }
    return NOTHING;
  }

  keyword(name: string): Value {
    return this.argument(-1, name);
  }

  nameOf(position: number): string {
    return this.file.text(lastName(this.file.facts, this.written[position] ?? UNKNOWN));
  }

  nodeOf(position: number, keyword?: string): string | undefined {
    const { file } = this;
    const named = keyword === undefined ? undefined : this.withKeyword(keyword);
    const argument = named ? file.first(named) : (this.written[position] ?? UNKNOWN);
    if (file.op(argument) === Op.Call) {
      const inner = new CallSite(this.frame, file, argument);
      const wrapped = inner.argument(inner.count - 1);
      return wrapped instanceof Defined && wrapped.definition ? inner.nodeOf(inner.count - 1) : undefined;
    }
    const { nodes } = targetsOf(file, argument, Meaning.Value);
    return nodes.length === 1 ? nodes[0]!.id : undefined;
  }

  calledNode(): string | undefined {
    const { file, expression, calleeExpression } = this;
    const found =
      file.program.rules.nominal && file.op(expression) === Op.Call ? findCalled(file, expression) : undefined;
    return targetsOf(file, calleeExpression, Meaning.Value, found).nodes[0]?.id;
  }

  /** What it may call, with a method of a parameter of unknown type as something outside. */
  get callees(): readonly Value[] {
    const { file, callee, calleeExpression } = this;
    if (callee.kind !== 'unknown' || file.op(calleeExpression) !== Op.Member) return optionsOf(callee);
    const object = file.first(calleeExpression);
    if (isRouteChain(file, object)) {
      const call = new CallSite(this.frame, file, object);
      return call.callees.flatMap((parent) =>
        parent.kind === 'outside'
          ? memberOf({ kind: 'outside', origin: `${parent.origin}()`, parent, call }, callee.name)
          : [],
      );
    }
    const receiver = this.valueOf(object);
    if (receiver.kind !== 'unknown' || !receiver.parameter) return [];
    return [memberOf({ kind: 'outside', origin: '<parameter>', parameter: receiver.parameter }, callee.name)];
  }

  private withKeyword(name: string): Expression | undefined {
    const { file } = this;
    return this.written.find((each) => file.op(each) === Op.Keyword && file.text(file.second(each)) === name);
  }

  private spreadFrom(spread: Expression, keyword: string | undefined): Value {
    const value = this.valueOf(this.file.first(spread));
    if (value.kind === 'structure' && keyword) return memberOf(value, keyword);
    return { kind: 'unknown', name: '', isPassed: value.kind === 'unknown' && value.isPassed };
  }

  private valueOf(expression: Expression): Value {
    let value = this.values.get(expression);
    if (!value) this.values.set(expression, (value = evaluate(this.frame, this.file, expression)));
    return value;
  }
}

/** `outer`, with the arguments of the call that it leads to. What `**kwargs` hides there is taken from `outer`. */
export function forwarded(outer: CallSite, inner: CallSite): Call {
  const argument = (position: number, keyword?: string): Value => {
    const value = inner.argument(position, keyword);
    return value.kind === 'unknown' && !value.name ? outer.argument(position, keyword) : value;
  };
  return Object.assign(new CallSite(outer.frame, outer.file, outer.expression), { argument });
}

export function resultOf(call: CallSite): Value {
  const { frame, file, calleeExpression } = call;
  if (file.op(calleeExpression) !== Op.Member) return resultOfCalling(call.callee, call);
  const receiver = evaluate(frame, file, file.first(calleeExpression));
  const name = file.text(file.second(calleeExpression));
  if (file.program.rules.traits)
    return rustMethod(receiver, name, call) ?? resultOfCalling(readMember(receiver, name), call);
  return standardMethod(receiver, name, call) ?? resultOfCalling(readMember(receiver, name), call);
}

/** The frame in which the body of a function runs for this call. */
export function frameOfCall(outer: Frame, callee: Declaration, call: Call): Frame {
  const passed = new Map<Declaration, () => Value>();
  for (const parameter of callee.parameters) {
    if (parameter.has(Flag.Receiver)) continue;
    const position = passed.size;
    passed.set(parameter, () => (parameter.has(Flag.Rest) ? UNKNOWN_VALUE : call.argument(position, parameter.name)));
  }
  return new Frame(outer.session, outer, passed);
}

export function returnedBy(frame: Frame, callee: Declaration): Value {
  const { file, type, index } = callee;
  if (type === UNKNOWN) return evaluate(frame, file, callee.value);
  const typed = valueOfType(frame, file, type);
  // Looking into a body ties this file to it, which only a text, a framework's object or a factory's product is worth.
  const isProduct = typed instanceof Instance && typed.type.declaration.kind === Kind.Interface;
  if (!callee.hasSymbol || !(typed.kind === 'outside' || isProduct || isTextType(file, type))) return typed;
  dependOnBody(callee);
  const returned = either(evaluateAll(frame, file, indexOf(file).notes.of(Note.Returned, index)));
  return optionsOf(returned).some(({ kind }) => kind !== 'unknown') ? returned : typed;
}

export function dependOnBody({ file, index }: Declaration): void {
  file.program.memo.depend(bodyKey(file.path, file.text(file.field(index, Field.Symbol))));
}

function resultOfCalling(callee: Value, call: CallSite): Value {
  if (callee.kind === 'either') return either(callee.options.map((option) => resultOfCalling(option, call)));
  if (callee.kind === 'outside') {
    return (
      (call.file.program.rules.traits ? rustCall : standardCall)(callee, call) ?? {
        kind: 'outside',
        origin: `${callee.origin}()`,
        parent: callee,
        call,
      }
    );
  }
  if (!(callee instanceof Defined)) return UNKNOWN_VALUE;
  if (callee.isClass) return new Instance(callee, call);
  if (callee.declaration.kind !== Kind.Function) return UNKNOWN_VALUE;
  const frame = frameOfCall(callee.frame, callee.declaration, call);
  const result = returnedBy(frame, callee.declaration);
  if (result.kind !== 'outside') return result;
  const givenBy = [...(result.givenBy ?? []), call];
  const makers = makersOf(result);
  const last = makers.at(-1);
  const isMadeHere = last instanceof CallSite && last.frame === frame;
  return { ...result, givenBy, ...(isMadeHere && { madeBy: [...makers.slice(1), call] }) };
}

export function isTextType(file: SourceFile, type: Expression): boolean {
  const name = file.op(type) === Op.Instance ? file.first(type) : type;
  const isGlobal = file.op(name) === Op.Free || file.op(name) === Op.Builtin;
  return isGlobal && file.text(file.first(name)) === file.program.rules.stringType;
}

/** `app.route(path).get(handler)` is the one chain that is followed on a parameter of unknown type. */
function isRouteChain(file: SourceFile, expression: Expression): boolean {
  for (
    let at = expression;
    file.op(at) === Op.Call && file.op(file.first(at)) === Op.Member;
    at = file.first(file.first(at))
  ) {
    if (file.text(file.second(file.first(at))) === 'route') return true;
  }
  return false;
}
