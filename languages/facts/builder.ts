import type { OutlineSymbol } from '../../contracts/parsing.ts';
import { encodeFacts } from './encoding.ts';
import {
  DECLARATION_WIDTH,
  EXPRESSION_WIDTH,
  Field,
  Kind,
  Note,
  Op,
  SCOPE_SEPARATOR,
  SITE_WIDTH,
  SiteKind,
  UNKNOWN,
  type Expression,
  type Meaning,
} from './model.ts';
import type { Declaration, Scope } from './scope.ts';

type Wrapper = Op.Spread | Op.Common | Op.ClassOf | Op.Await | Op.Element | Op.Qualifier;
type Group = Op.Intersection | Op.Tuple | Op.Template | Op.Sequence | Op.Dictionary;
type Pairing =
  | Op.Index
  | Op.Narrowed
  | Op.Excluded
  | Op.Guarded
  | Op.Discriminated
  | Op.Assigned
  | Op.Unqualified
  | Op.Destructured
  | Op.Targeted;

/** Longer strings are prose or data, not keys that steer a type or name a route. */
const LONGEST_TEXT = 200;
const LONGEST_QUERY = 8000;
const QUERY = /^(?:[\s(]|\\n|--.*\n)*(?:select|insert|update|delete|with|create|alter|drop|merge|truncate)\s/i;

/** Collects one file's link facts. Each language's extractor walks its own syntax tree and reports here. */
export class FactsBuilder {
  /** Set where a module lists its public names. */
  publicNames: string[] | undefined;

  private readonly texts = new Map<string, number>([['', 0]]);
  private readonly expressions: number[] = [Op.Unknown, 0, 0];
  private readonly items: number[] = [];
  private readonly declarations: Declaration[] = [];
  private readonly sites: number[] = [];
  private readonly written: number[] = [];
  private readonly notes: number[] = [];
  private readonly imports: number[] = [];
  private readonly exports: number[] = [];
  private readonly wildcards: number[] = [];
  private readonly sharedScopes = new Set<string>();
  private readonly pendingNames: { expression: Expression; scope: Scope; name: string; meanings: Meaning }[] = [];

  readonly nothing: Expression = this.add(Op.Nothing, 0, 0);

  /** Adds a declaration, and binds its name when a scope is given. The caller fills in the rest. */
  declare(kind: Kind, name: string, scope?: Scope): Declaration {
    const declaration: Declaration = {
      index: this.declarations.length + 1,
      kind,
      flags: 0,
      name,
      symbol: undefined,
      next: undefined,
      type: UNKNOWN,
      value: UNKNOWN,
      parameters: undefined,
      typeParameters: undefined,
      members: undefined,
      bases: undefined,
      line: 0,
    };
    this.declarations.push(declaration);
    scope?.bind(declaration);
    return declaration;
  }

  /**
   * Records an import, and gives its number. `taken` is for `from package import name`, which imports the module
   * `name` where there is one.
   */
  addImport(specifier: string, line: number, taken = ''): number {
    return this.imports.push(this.textIndex(specifier), line, this.textIndex(taken)) - 3;
  }

  addExport(name: string, value: Expression): void {
    this.exports.push(this.textIndex(name), value);
  }

  /** Puts a name in a scope that other files add to as well: a package, a namespace, an index. */
  addToScope(scope: string, name: string, value: Expression): void {
    this.joinScope(scope);
    this.addExport(scope + SCOPE_SEPARATOR + name, value);
  }

  joinScope(scope: string): void {
    this.sharedScopes.add(scope);
  }

  /** For `Extraction.scopes`. */
  get scopes(): string[] {
    return [...this.sharedScopes];
  }

  addWildcard(importNumber: number): void {
    this.wildcards.push(importNumber);
  }

  /** Records a use that may become an edge from `owner`, or from the file. Uses of plain locals are dropped later. */
  addSite(kind: SiteKind, owner: OutlineSymbol | undefined, line: number, target: Expression): void {
    if (target !== UNKNOWN) this.sites.push(kind, owner ? this.textIndex(owner.qualifiedName) : 0, line, target);
  }

  /** Records where a call or a subscript stands. */
  addWritten(owner: OutlineSymbol | undefined, line: number, expression: Expression): void {
    if (expression !== UNKNOWN) this.written.push(owner ? this.textIndex(owner.qualifiedName) : 0, line, expression);
  }

  note(kind: Exclude<Note, Note.Value>, declaration: Declaration, value: Expression): void {
    this.notes.push(kind, declaration.index, value);
  }

  /** Gives `type`, which nothing else may share, and notes the value that it stands for. */
  valued(type: Expression, value: Expression): Expression {
    if (value !== UNKNOWN) this.notes.push(Note.Value, type, value);
    return type;
  }

  /** Prose is left out: a text with white space in it names nothing, unless it is a query. */
  template(parts: readonly (string | Expression)[]): Expression {
    const literal = parts.filter((part) => typeof part === 'string').join('');
    if (/\s/.test(literal) && !QUERY.test(literal)) return UNKNOWN;
    if (literal.length > LONGEST_QUERY) return UNKNOWN;
    const values = parts
      .filter((part) => part !== '')
      .map((part) => (typeof part === 'string' ? this.add(Op.Text, this.textIndex(part), 0) : part));
    return this.group(Op.Template, values);
  }

  /** Becomes a `Name` or a `Free` when the file is finished. */
  name(scope: Scope, name: string, meanings: Meaning): Expression {
    const expression = this.add(Op.Free, 0, 0);
    this.pendingNames.push({ expression, scope, name, meanings });
    return expression;
  }

  declared(declaration: Declaration): Expression {
    return this.add(Op.Declared, declaration.index, 0);
  }

  receiver(op: Op.This | Op.Super, owner: Declaration, after = UNKNOWN): Expression {
    return this.add(op, owner.index, after);
  }

  provided(name: string, owner: Expression): Expression {
    return this.add(Op.Provided, this.textIndex(name), owner);
  }

  module(op: Op.Module | Op.Required, importNumber: number): Expression {
    return this.add(op, importNumber, 0);
  }

  member(object: Expression, name: string): Expression {
    return this.add(Op.Member, object, this.textIndex(name));
  }

  /** Only the result. A call that is written in the source also needs `addSite`. */
  call(op: Op.Call | Op.New, callee: Expression, values: readonly Expression[] = []): Expression {
    return this.add(op, callee, this.list(values));
  }

  /** For arguments that refer back to their call through `Expected`. */
  setArguments(call: Expression, values: readonly Expression[]): void {
    this.expressions[call + 2] = this.list(values);
  }

  keyword(value: Expression, name: string): Expression {
    return this.add(Op.Keyword, value, this.textIndex(name));
  }

  wrap(op: Wrapper, operand: Expression): Expression {
    return operand === UNKNOWN && op !== Op.Spread ? UNKNOWN : this.add(op, operand, 0);
  }

  pair(op: Pairing, subject: Expression, operand: Expression): Expression {
    return this.add(op, subject, operand);
  }

  positional(op: Op.Expected | Op.ParameterOf | Op.Predicate, subject: Expression, position: number): Expression {
    return subject === UNKNOWN ? UNKNOWN : this.add(op, subject, position);
  }

  generic(op: Op.Instance | Op.Applied, subject: Expression, typeArguments: readonly Expression[] = []): Expression {
    return subject === UNKNOWN ? UNKNOWN : this.add(op, subject, this.list(typeArguments));
  }

  builtin(name: string, typeArguments: readonly Expression[] = []): Expression {
    return this.add(Op.Builtin, this.textIndex(name), this.list(typeArguments));
  }

  union(parts: readonly Expression[]): Expression {
    if (parts.length < 2) return parts[0] ?? this.nothing;
    const distinct = [...new Set(parts)];
    return distinct.length === 1 ? distinct[0]! : this.add(Op.Union, this.list(distinct), 0);
  }

  group(op: Group, parts: readonly Expression[]): Expression {
    return this.add(op, this.list(parts), 0);
  }

  text(value: string): Expression {
    const isKept = value.length <= LONGEST_TEXT || (value.length <= LONGEST_QUERY && QUERY.test(value));
    return isKept ? this.add(Op.Text, this.textIndex(value), 0) : this.add(Op.Text, 0, 1);
  }

  truth(value: boolean): Expression {
    return this.add(Op.Truth, Number(value), 0);
  }

  integer(value: number): Expression {
    return this.add(Op.Integer, value, 0);
  }

  /** Puts another expression in the place of one that was needed before it could be known. */
  replace(placeholder: Expression, value: Expression): void {
    this.expressions.copyWithin(placeholder, this.group(Op.Intersection, [value]), this.expressions.length);
  }

  /** An unknown value with a place of its own, for `replace`. */
  placeholder(): Expression {
    return this.add(Op.Unknown, 0, 0);
  }

  finish(): Uint8Array {
    this.bindNames();
    const declarations = this.declarationTable();
    return encodeFacts({
      texts: [...this.texts.keys()],
      publicNames: this.publicNames,
      expressions: new Int32Array(this.expressions),
      items: new Int32Array(this.items),
      declarations,
      sites: this.siteTable(),
      written: new Int32Array(this.written),
      notes: new Int32Array(this.notes),
      imports: new Int32Array(this.imports),
      exports: new Int32Array(this.exports),
      wildcards: new Int32Array(this.wildcards),
    });
  }

  private add(op: Op, first: number, second: number): Expression {
    return this.expressions.push(op, first, second) - EXPRESSION_WIDTH;
  }

  private list(values: readonly Expression[] | undefined): Expression {
    if (!values?.length) return UNKNOWN;
    const start = this.items.length;
    for (const value of values) this.items.push(value);
    return this.add(Op.List, start, values.length);
  }

  private textIndex(text: string): number {
    let index = this.texts.get(text);
    if (index === undefined) this.texts.set(text, (index = this.texts.size));
    return index;
  }

  private bindNames(): void {
    const lists = new Map<Scope, Expression>();
    const openIn = (scope: Scope | undefined): Expression => {
      if (!scope?.opened) return scope ? openIn(scope.parent) : UNKNOWN;
      if (!lists.has(scope)) {
        const sources: Expression[] = [];
        for (let each: Scope | undefined = scope; each; each = each.parent) sources.push(...(each.opened ?? []));
        lists.set(scope, this.list(sources));
      }
      return lists.get(scope)!;
    };
    for (const { expression, scope, name, meanings } of this.pendingNames) {
      const declaration = scope.find(name, meanings);
      if (declaration) this.expressions[expression] = Op.Name;
      else this.expressions[expression + 2] = openIn(scope);
      this.expressions[expression + 1] = declaration ? declaration.index : this.textIndex(name);
    }
  }

  private declarationTable(): Int32Array {
    const table = new Int32Array((this.declarations.length + 1) * DECLARATION_WIDTH);
    const listOf = (declarations: Declaration[] | undefined): Expression =>
      this.list(declarations?.map((declaration) => this.declared(declaration)));
    for (const declaration of this.declarations) {
      const row = declaration.index * DECLARATION_WIDTH;
      table[row + Field.Kind] = declaration.kind;
      table[row + Field.Flags] = declaration.flags;
      table[row + Field.Name] = this.textIndex(declaration.name);
      table[row + Field.Symbol] = declaration.symbol ? this.textIndex(declaration.symbol.qualifiedName) : 0;
      table[row + Field.Next] = declaration.next?.index ?? 0;
      table[row + Field.Type] = declaration.type;
      table[row + Field.Value] = declaration.value;
      table[row + Field.Parameters] = listOf(declaration.parameters);
      table[row + Field.TypeParameters] = listOf(declaration.typeParameters);
      table[row + Field.Members] = listOf(declaration.members);
      table[row + Field.Bases] = this.list(declaration.bases);
      table[row + Field.Line] = declaration.line;
    }
    return table;
  }

  private siteTable(): Int32Array {
    const { sites } = this;
    const table = new Int32Array(sites.length);
    let length = 0;
    for (let site = 0; site < sites.length; site += SITE_WIDTH) {
      const kind = sites[site]!;
      const isUse = kind === SiteKind.Reference || kind === SiteKind.TypeReference;
      if (isUse && this.isPlainLocal(sites[site + 3]!)) continue;
      for (let column = 0; column < SITE_WIDTH; column++) table[length++] = sites[site + column]!;
    }
    return table.subarray(0, length);
  }

  private isPlainLocal(expression: Expression): boolean {
    const op = this.expressions[expression];
    if (op !== Op.Name && op !== Op.Declared) return false;
    const { symbol, kind, next } = this.declarations[this.expressions[expression + 1]! - 1]!;
    return !symbol && kind !== Kind.Import && !next?.symbol;
  }
}
