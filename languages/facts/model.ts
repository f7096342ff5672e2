// Link facts: what one file says about names and types, the same for every language. They are flat tables of numbers,
// because they cross threads, sit in a cache and are all in memory during a first index.

/** A position in `Facts.expressions`. Values and types share one notation, and both evaluate to a type. */
export type Expression = number;

/** Nothing could be told. It also stands for an operand or field that is absent. */
export const UNKNOWN: Expression = 0;

/** Each expression is an operator and two operands. `OPERANDS` says what they hold. */
export enum Op {
  Unknown,
  /** null, undefined, None, void, never: it has no members, and drops out of unions. */
  Nothing,
  /** Several expressions, as the operand of another. */
  List,
  /** A name that the file binds. It stands for every declaration of that name in that scope. */
  Name,
  /** Exactly one declaration: an anonymous function, class or object, or the assignment that reaches this point. */
  Declared,
  /** A name that the file does not bind. The second operand lists what is open there, to be searched in turn. */
  Free,
  /** What a framework passes in by name: a member of the second operand, or an export of this file or of a provider. */
  Provided,
  /** The module that an import leads to. */
  Module,
  /** The same, as `require` and a default import see it: what it assigns to `WHOLE_MODULE`, if it does. */
  Required,
  /** `object.name`, and the type `Object['name']`. */
  Member,
  /** `object[key]`, and the type `List[number]`. */
  Index,
  Call,
  New,
  /** A callee with explicit type arguments. */
  Applied,
  /** An argument passed by keyword. */
  Keyword,
  /** An argument that spreads into an unknown number of positions. */
  Spread,
  /** `this` or `self` in a class, constructor function or object, and the types `this` and `Self`. */
  This,
  /** The ancestors of a class. With a second operand, those that come after that class. */
  Super,
  /** The class of an instance: `type(x)`, `type[X]`, `cls`, and `this` in a static member. */
  ClassOf,
  Await,
  /** One element, when iterating. */
  Element,
  Union,
  /** Also an object with spreads. Earlier parts hide later ones. */
  Intersection,
  Tuple,
  /** The second operand is 1 when the text was too long to keep. */
  Text,
  /** A whole number from 0 up, which can index a tuple. */
  Integer,
  /** An instance of a type in the global stub, whatever the file calls by that name. */
  Builtin,
  /** The type that a name stands for, with its type arguments. */
  Instance,
  /** The type that a call expects for its argument at a position. */
  Expected,
  /** The type of a function type's parameter at a position: how callbacks learn their parameters. */
  ParameterOf,
  /** The return type `x is T` or `TypeGuard[T]`: the type, and the position of the parameter. */
  Predicate,
  /** True, as 1, or false. This and the next three are found only in notes. */
  Truth,
  /** Texts and values, joined into one text. */
  Template,
  /** Every item of an array, list or set, in order. */
  Sequence,
  /** Keys and values in turn. A `Spread` takes the place of a key. */
  Dictionary,
  /** Of the alternatives of a `Union`, the one that the others convert to. */
  Common,
  /** A name without `this`: a `Member` of an enclosing class, or else what the second operand names. */
  Unqualified,
  /** The field that a pattern takes: the pattern's path, and a `Keyword` of its subject and the field's name. */
  Destructured,
  /** A subject that `instanceof` or `isinstance` showed to be of a type. */
  Narrowed,
  /** A subject that was shown not to be of a type, or to fail what a `Guarded` or `Discriminated` tests. */
  Excluded,
  /** A subject that was an argument of a call that gave true. That narrows it if the callee returns a predicate. */
  Guarded,
  /** A subject whose member equals a literal. The second operand is a `Keyword` of that literal and member. */
  Discriminated,
  /** A subject with a declared type, just after it was given a value that may tell more. */
  Assigned,
  /** A callee, and the type that is expected of its call. That settles what the arguments leave open. */
  Targeted,
  /** What precedes the last name of a path, and so is a module or a type, never a value of the same name. */
  Qualifier,
}

export type Operand = 'expression' | 'text' | 'declaration' | 'import' | 'number';

/** A `List` alone is not described here: it holds a start and a length in `Facts.items`. */
export const OPERANDS: Readonly<Record<Op, readonly Operand[]>> = {
  [Op.Unknown]: [],
  [Op.Nothing]: [],
  [Op.List]: [],
  [Op.Name]: ['declaration'],
  [Op.Declared]: ['declaration'],
  [Op.Free]: ['text', 'expression'],
  [Op.Provided]: ['text', 'expression'],
  [Op.Module]: ['import'],
  [Op.Required]: ['import'],
  [Op.Member]: ['expression', 'text'],
  [Op.Index]: ['expression', 'expression'],
  [Op.Call]: ['expression', 'expression'],
  [Op.New]: ['expression', 'expression'],
  [Op.Applied]: ['expression', 'expression'],
  [Op.Keyword]: ['expression', 'text'],
  [Op.Spread]: ['expression'],
  [Op.This]: ['declaration'],
  [Op.Super]: ['declaration', 'expression'],
  [Op.ClassOf]: ['expression'],
  [Op.Await]: ['expression'],
  [Op.Element]: ['expression'],
  [Op.Union]: ['expression'],
  [Op.Intersection]: ['expression'],
  [Op.Tuple]: ['expression'],
  [Op.Text]: ['text', 'number'],
  [Op.Integer]: ['number'],
  [Op.Builtin]: ['text', 'expression'],
  [Op.Instance]: ['expression', 'expression'],
  [Op.Expected]: ['expression', 'number'],
  [Op.ParameterOf]: ['expression', 'number'],
  [Op.Predicate]: ['expression', 'number'],
  [Op.Truth]: ['number'],
  [Op.Template]: ['expression'],
  [Op.Sequence]: ['expression'],
  [Op.Dictionary]: ['expression'],
  [Op.Common]: ['expression'],
  [Op.Unqualified]: ['expression', 'expression'],
  [Op.Targeted]: ['expression', 'expression'],
  [Op.Destructured]: ['expression', 'expression'],
  [Op.Qualifier]: ['expression'],
  [Op.Narrowed]: ['expression', 'expression'],
  [Op.Excluded]: ['expression', 'expression'],
  [Op.Guarded]: ['expression', 'expression'],
  [Op.Discriminated]: ['expression', 'expression'],
  [Op.Assigned]: ['expression', 'expression'],
};

export enum Kind {
  /**
   * A variable, parameter, field or enum member. `type` is what was declared, and wins over `value`. One without a
   * symbol whose value is a name only passes that name along, as `const { a } = b` and `{ a }` do.
   */
  Variable,
  /**
   * A function, method, lambda, signature or function type. `type` is the declared return type, and `value` what its
   * body returns, already wrapped for a generator or an async function.
   */
  Function,
  /**
   * `bases` holds `Instance` expressions: first what it extends, then what it implements. Where other declarations may
   * add to it, `value` finds them.
   */
  Class,
  Interface,
  /** An object literal or a type literal. */
  Object,
  /** A namespace or an enum. Its members are all static. */
  Namespace,
  /** `type` is what it stands for. */
  TypeAlias,
  /** `type` is its constraint, and `value` its default. */
  TypeParameter,
  /** An import or a `require` binding. `value` is a `Module`, a `Required`, or a `Member` of one. */
  Import,
  /** Members for the type that `type` names, which is declared apart. `bases` holds the interface that they implement. */
  Extension,
}

export enum Flag {
  /** A member of the class, function or namespace itself, not of its instances. */
  Static = 1,
  /** A function that is read like a field. */
  Getter = 2,
  /** A signature of an overloaded function. Where there are any, the implementation is not consulted. */
  Overload = 4,
  /** A parameter that callers may leave out. */
  Optional = 8,
  /** A parameter that gathers the remaining arguments. Its `type` is that of the whole collection. */
  Rest = 16,
  /** A parameter for the receiver (`self`, `cls`, `this`), which takes no argument in a method call. */
  Receiver = 32,
  /** A parameter without a declared type, which stands for whatever each call passes. */
  Open = 64,
  /** A member that cannot override or be overridden. */
  Private = 128,
  /** A variable with a symbol that still passes its value's name along, as `export const { a } = b` does. */
  Forwards = 256,
  /** A class that is declared in several parts. */
  Partial = 4096,
  /** A receiver that takes the first argument when its function is not read from an instance. */
  Explicit = 8192,
  /** A class that was declared as an interface. */
  Interface = 1 << 14,
  /** A member that hides an inherited one, and does not override it. */
  Hiding = 1 << 15,
  /** A class that only says what other types can do. */
  Trait = 1 << 20,
  /** A member that only some builds have. */
  Conditional = 1 << 21,
  /** A block for references to its type. */
  Indirect = 1 << 22,
  /** An interface that any type with its methods meets. */
  Structural = 1 << 26,
  /** A type that has the fields of its base, but meets no interface through the base's methods. */
  Distinct = 1 << 27,
}

export enum Meaning {
  Value = 1,
  Type = 2,
  /** The left side of a qualified type name. */
  Namespace = 4,
  /** Beside `Value`, where types are nominal: the overloads of every ancestor are wanted. */
  Called = 8,
}

export const MEANINGS: Readonly<Record<Kind, number>> = {
  [Kind.Variable]: Meaning.Value,
  [Kind.Function]: Meaning.Value,
  [Kind.Class]: Meaning.Value | Meaning.Type,
  [Kind.Interface]: Meaning.Type,
  [Kind.Object]: Meaning.Value,
  [Kind.Namespace]: Meaning.Value | Meaning.Type | Meaning.Namespace,
  [Kind.TypeAlias]: Meaning.Type,
  [Kind.TypeParameter]: Meaning.Type,
  [Kind.Import]: Meaning.Value | Meaning.Type | Meaning.Namespace,
  [Kind.Extension]: Meaning.Type,
};

/** The columns of one row in `Facts.declarations`. */
export enum Field {
  Kind,
  Flags,
  Name,
  /** The text of the graph node's qualified name; the empty text when there is no node. */
  Symbol,
  /** The next declaration of this name in this scope, or 0. */
  Next,
  Type,
  Value,
  /** Lists of `Declared` expressions. */
  Parameters,
  TypeParameters,
  Members,
  /** A list of `Instance` expressions. */
  Bases,
  Line,
}
export const DECLARATION_WIDTH = Field.Line + 1;
export const EXPRESSION_WIDTH = 3;

export enum SiteKind {
  /** The expression is the callee: of a call, `new`, JSX element or tagged template. `Super` calls the base class. */
  Call,
  /** A name or member that is read, written or passed. */
  Reference,
  /** A name in a type. */
  TypeReference,
  /** A name in an import or export list, which may be a value or a type. */
  Mention,
  /** The whole value of the symbol that it is in: `const a = b`. */
  Alias,
  Extends,
  Implements,
  /** The expression is a whole `Call`, whose arguments choose among overloads. */
  Invocation,
  /** The same, for a method that is passed and not called. */
  Delegation,
  /** The name of a type that is instantiated, or a `ClassOf` where no name is written. */
  Instantiation,
  /** `Implements` for an interface, and otherwise `Extends`. */
  Inherits,
  /** An import whose module is found by following names: a `Keyword` of the path and its text. */
  Import,
}
/** Kind, the text of the enclosing symbol's qualified name, line, expression. */
export const SITE_WIDTH = 4;
/** The text of the specifier, the line, and the text of a name taken from it that may be a module itself. */
export const IMPORT_WIDTH = 3;

/** What types have no use for, but routes, URLs, topics and queries are made of. */
export enum Note {
  /** What an expression is as a value. The subject of every other note is a declaration. */
  Value,
  /** A value of a variable that its `value` does not tell: beside a declared type, as a default, or assigned later. */
  Held,
  /** What `+=` adds to a variable. */
  Appended,
  /** What the body of a function with a declared return type returns. */
  Returned,
  Decorator,
  /** A `Keyword` for a part of a request or URL that is assigned to a variable later, as in `options.method = 'PUT'`. */
  Stored,
}
export const NOTE_KINDS = Note.Stored + 1;
/** Kind, subject, expression. */
export const NOTE_WIDTH = 3;
/** The text of the enclosing symbol's qualified name, the line, and the expression. */
export const WRITTEN_WIDTH = 3;

/** The export that stands for the module itself: `module.exports = x`, `export = x`. */
export const WHOLE_MODULE = '=';
/** The member that `new` uses on a value that is not a class. */
export const CONSTRUCT_MEMBER = 'new()';

/** The export that lists the modules whose extension methods apply in a file. */
export const EXTENSION_SOURCES = '.';
/** A name in a shared scope is an export that is called by the scope, this, and the name. */
export const SCOPE_SEPARATOR = '\n';

/** What a scope calls an extension method, which no plain name reaches. */
export function extensionName(method: string): string {
  return `.${method}`;
}

/** The shared scope that lists, under the empty name, structural interfaces that have a method of this name. */
export function interfaceIndex(method: string): string {
  return `:${method}`;
}

/** The same for the types that embed a type of this name. */
export function heirIndex(typeName: string): string {
  return `<${typeName}`;
}

export function isStructuralIndex(scope: string): boolean {
  return scope[0] === ':' || scope[0] === '<';
}

export interface Facts {
  /** The first is empty. */
  texts: string[];
  /** The public names, where a module states them (`__all__`). */
  publicNames?: string[];
  expressions: Int32Array;
  items: Int32Array;
  /** The first row is unused, so that 0 can mean none. */
  declarations: Int32Array;
  sites: Int32Array;
  /**
   * Each `Call` and `New` that is written in the source, and each `Index` whose key may be a text. Assigning a client's
   * base URL counts as a call of that member.
   */
  written: Int32Array;
  notes: Int32Array;
  imports: Int32Array;
  /** Pairs of a name's text and its expression. A name may come more than once. */
  exports: Int32Array;
  /** Imports whose every name is passed along, in source order. */
  wildcards: Int32Array;
}
