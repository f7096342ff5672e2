// What code holds, as far as its facts tell, the same for every language. Frameworks (framework.ts) read these.
// Everything is worked out when it is asked for, and asking records what the answer depended on.

export type Value =
  | Text
  | Outside
  | { readonly kind: 'list'; items(): Value[] }
  | Structure
  /** It is one of these: branches of a condition, or several assignments. `optionsOf` lists them. */
  | { readonly kind: 'either'; readonly options: readonly Value[] }
  /** Null, or an argument or member that is not there. */
  | { readonly kind: 'nothing' }
  /** JavaScript's `true` is unknown. */
  | { readonly kind: 'true' | 'false' }
  | Unknown;

/** A string. Python's escapes stay as they are written. Prose with holes, and long texts other than SQL, are unknown. */
export interface Text {
  readonly kind: 'text';
  readonly parts: Parts;
}

/** No literal part is empty, and no two are neighbours. */
export type Parts = readonly (string | Hole)[];

/** A part of a text that is known only when the code runs. */
export interface Hole {
  /** `setting` is a field of Django's settings, or of a pydantic `BaseSettings`. */
  readonly source: 'environment' | 'setting' | 'parameter' | 'unknown';
  /** Of the variable, setting or parameter. It may be empty for an unknown one. */
  readonly name: string;
  /** The default of an environment variable or setting, with `{}` for its own holes. */
  readonly fallback?: string;
}

/**
 * Something from a package outside the repository, or a global, with the steps that led to it. `origin` is the
 * specifier, then `.name` for a member, `()` for a call or an instance, and `<n>` for the nth parameter of a callback:
 *
 *     axios.create().get          `api.get` after `const api = axios.create({…})`
 *     httpx.Client().post         `self.client.post`, also when `client` is only annotated `httpx.Client`
 *     fastify().register()<0>     `app` in `fastify().register(async (app) => …)`
 *     django.db.models.Model.objects     `User.objects`, where `User` extends `Model`
 *
 * `new`, `await`, `with`, `.default` and `node:` leave no trace. A package that the repository holds is not outside.
 * A method that is called on a parameter of unknown type has the origin `<parameter>.name`.
 */
export interface Outside {
  readonly kind: 'outside';
  readonly origin: string;
  /** It is an imported module, and no global. */
  readonly isModule?: true;
  /** What the last step was taken from. */
  readonly parent?: Outside;
  /** When the last step was a call: that call. An instance that is known from an annotation has none. */
  readonly call?: Call;
  /** When it is a class of the repository, or an instance of one, seen as the outside class that it extends. */
  readonly heir?: Definition;
  /** When functions of the repository made it and returned it: their calls, innermost first. */
  readonly madeBy?: readonly Call[];
  /** The calls of the repository's functions that gave it, whether they made it or not. */
  readonly givenBy?: readonly Call[];
  /** When it is known only as the type of a field: a name for that field, which is stable across edits. */
  readonly field?: string;
  /** When it is known only as a parameter. */
  readonly parameter?: Parameter;
}

/** An object literal, a dictionary, a module, an instance, or a class or function of the repository. */
export interface Structure {
  readonly kind: 'structure';
  get(name: string): Value;
  /** Of an object literal or a dictionary. */
  names(): string[];
  /** Of a class or a function, or of an instance's class. */
  readonly definition?: Definition;
  /** Of an instance that was made with `new`. */
  readonly call?: Call;
  /** An instance, as the outside class that its own extends. */
  asOutside?(): Outside | undefined;
  /** Of a module. */
  readonly path?: string;
}

export interface Unknown {
  readonly kind: 'unknown';
  /** The variable or member that it was read from, or the empty text. */
  readonly name: string;
  /** A caller decides it: it is a parameter, or a part of one. */
  readonly isPassed?: boolean;
  readonly parameter?: Parameter;
}

export interface Parameter {
  readonly name: string;
  readonly position: number;
  readonly owner: Definition;
}

export interface Call {
  /** Stable across edits, as `src/app.ts::createApp#Router`. What precedes `#` is the id of a node. */
  readonly id: string;
  readonly callee: Value;
  /** The last name before the method's, as it is written. */
  readonly receiverName: string;
  readonly count: number;
  /** By position, or by keyword where the language has them. A tagged template's text is its first argument. */
  argument(position: number, keyword?: string): Value;
  keyword(name: string): Value;
  /** The last name in an argument as it is written, which costs nothing to ask. */
  nameOf(position: number): string;
  /** The id of the symbol that an argument names, also inside calls that wrap it, as in `guard(handler)`. */
  nodeOf(position: number, keyword?: string): string | undefined;
  /** The id of the symbol that it calls, where only types tell that, as for an extension method. */
  calledNode(): string | undefined;
  /** Only for a call in the file that is being linked: lines of other files change without a relink. */
  readonly place: Place | undefined;
}

export interface Place {
  /** The enclosing symbol, or the file. */
  readonly from: string;
  readonly line: number;
}

/** A class, function, method or field of the repository. */
export interface Definition {
  readonly kind: 'class' | 'function' | 'field';
  readonly name: string;
  /** Its node's. Anonymous functions and locals have none. */
  readonly id: string | undefined;
  /** Like `id`, but an anonymous function has one too, made from the call that it is passed to. */
  readonly label: string;
  /** The class or function itself, or what the field holds. */
  value(): Value;
  /** What a function returns while its parameters are holes. */
  result(): Value;
  /** Each as a call, outermost first. A bare decorator is a call without arguments. */
  decorators(): Call[];
  parameters(): Definition[];
  /** A class's own methods, fields and inner classes. */
  members(): Definition[];
  /** A class's ancestors in the repository, nearest first. */
  ancestors(): Definition[];
  /** The outside classes that it or its ancestors extend. */
  outsideBases(): Outside[];
}

export const NOTHING: Value = { kind: 'nothing' };
export const UNKNOWN_VALUE: Unknown = { kind: 'unknown', name: '' };
const MOST_OPTIONS = 8;

export function optionsOf(value: Value): readonly Value[] {
  return value.kind === 'either' ? value.options : value.kind === 'nothing' ? [] : [value];
}

/** A variable with a default is one hole, and no choice between two values. */
export function either(values: readonly Value[]): Value {
  if (values.length === 1) return values[0]!;
  const options = [...new Set(values.flatMap(optionsOf))];
  if (options.length < 2) return options[0] ?? NOTHING;
  const [first] = options;
  const hole = first!.kind === 'text' && first!.parts.length === 1 ? first!.parts[0] : undefined;
  if (typeof hole === 'object' && isConfigured(hole)) {
    const fallbacks = options.flatMap((option) => (option.kind === 'text' ? [withFallbacks(option.parts)] : []));
    return text([{ ...hole, fallback: fallbacks.find((each) => each !== '{}') }]);
  }
  return options.length > MOST_OPTIONS ? UNKNOWN_VALUE : { kind: 'either', options };
}

export function isConfigured({ source }: Hole): boolean {
  return source === 'environment' || source === 'setting';
}

export function text(parts: Parts): Text {
  const merged: (string | Hole)[] = [];
  for (const part of parts) {
    if (typeof part === 'string' && typeof merged.at(-1) === 'string') merged[merged.length - 1] += part;
    else if (part !== '') merged.push(part);
  }
  return { kind: 'text', parts: merged };
}

/** The values one after another, as a text. */
export function concatenate(values: readonly Value[]): Value {
  let texts: Parts[] = [[]];
  for (const value of values) {
    let options = value.kind === 'nothing' ? [[holeOf(UNKNOWN_VALUE)]] : textsOf(value);
    if (texts.length * options.length > MOST_OPTIONS) options = [[holeOf(UNKNOWN_VALUE)]];
    texts = texts.flatMap((before) => options.map((parts) => [...before, ...parts]));
  }
  return texts.length === 1 ? text(texts[0]!) : { kind: 'either', options: texts.map(text) };
}

/** Each text that the value may be. Whatever is no text is one hole, and nothing gives no text at all. */
export function textsOf(value: Value): Parts[] {
  return optionsOf(value).map((option) => (option.kind === 'text' ? option.parts : [holeOf(option)]));
}

/** The one string that the value certainly is. */
export function literalOf(value: Value): string | undefined {
  const isLiteral = value.kind === 'text' && value.parts.every((part) => typeof part === 'string');
  return isLiteral ? value.parts.join('') : undefined;
}

/** The strings among what it may be, and among its items if it is a list. */
export function literalsOf(value: Value): string[] {
  return itemsOf(value).flatMap((item) => optionsOf(item).flatMap((option) => literalOf(option) ?? []));
}

/** The items of a list. Anything else is a list of itself. */
export function itemsOf(value: Value): Value[] {
  return optionsOf(value).flatMap((option) => (option.kind === 'list' ? option.items() : [option]));
}

/** A field of an options object or a dictionary, or any other member. */
export function memberOf(value: Value, name: string): Value {
  switch (value.kind) {
    case 'structure':
      return value.get(name);
    case 'either':
      return either(value.options.map((option) => memberOf(option, name)));
    case 'outside':
      return { kind: 'outside', origin: `${value.origin}.${name}`, parent: value };
    case 'nothing':
      return value;
    default:
      return { kind: 'unknown', name, isPassed: value.kind === 'unknown' && value.isPassed };
  }
}

/** Whether an options object or a class has this member, and it is not plainly false. */
export function isOn(options: Value, name: string): boolean {
  return options.kind === 'structure' && options.names().includes(name) && options.get(name).kind !== 'false';
}

/** The nearest step on the way to this value, itself included, whose origin matches. */
export function stepOf(value: Value | undefined, origin: RegExp): Outside | undefined {
  let step = value?.kind === 'outside' ? value : undefined;
  while (step && !origin.test(step.origin)) step = step.parent;
  return step;
}

/** The first call on the way to this value, and then the calls of the functions that returned it. */
export function makersOf(value: Outside): Call[] {
  let first: Call | undefined;
  let madeBy: readonly Call[] | undefined;
  for (let step: Outside | undefined = value; step; step = step.parent) {
    first = step.call ?? first;
    madeBy ??= step.madeBy;
  }
  return first ? [first, ...(madeBy ?? [])] : [];
}

/** With each hole's default in its place, and `{}` for a hole that has none. */
export function withFallbacks(parts: Parts): string {
  return parts.map((part) => (typeof part === 'string' ? part : (part.fallback ?? '{}'))).join('');
}

function holeOf(value: Value): Hole {
  if (value.kind === 'unknown') return { source: value.isPassed ? 'parameter' : 'unknown', name: value.name };
  if (value.kind !== 'outside') return { source: 'unknown', name: '' };
  if (value.parameter) return { source: 'parameter', name: value.parameter.name };
  return { source: 'unknown', name: /\w*$/.exec(value.origin)![0] };
}
