import { symbolId } from '../../contracts/graph.ts';
import {
  DECLARATION_WIDTH,
  Field,
  UNKNOWN,
  type Expression,
  type Facts,
  type Flag,
  type Kind,
  type Op,
} from '../facts/model.ts';
import type { Barrel } from './barrels.ts';
import { listAt } from './list-at.ts';
import { Cell } from './memo.ts';
import type { Program } from './program.ts';
import type { Found, Module, Type } from './types.ts';

const NONE: readonly never[] = [];

/** One file's facts, read as objects where the linker needs them. */
export class SourceFile {
  private readonly declarations: (Declaration | undefined)[];
  private heads: Int32Array | undefined;
  private exportTable: Map<string, Expression[]> | undefined;
  readonly barrel = new Cell<Barrel | undefined>();
  readonly results = new CellTable<number, Type>();
  readonly modules = new CellTable<number, Module | undefined>();
  readonly freeNames = new CellTable<number, readonly Found[]>();
  readonly openSources = new CellTable<number, readonly Type[]>();
  readonly extensions = new CellTable<string, readonly Declaration[]>();

  constructor(
    readonly program: Program,
    readonly path: string,
    readonly facts: Facts,
    /** Stubs declare the standard library, and have no nodes. */
    readonly isStub: boolean,
  ) {
    this.declarations = [];
    this.declarations.length = facts.declarations.length / DECLARATION_WIDTH;
  }

  get declarationCount(): number {
    return this.declarations.length;
  }

  op(expression: Expression): Op {
    return this.facts.expressions[expression]!;
  }

  first(expression: Expression): number {
    return this.facts.expressions[expression + 1]!;
  }

  second(expression: Expression): number {
    return this.facts.expressions[expression + 2]!;
  }

  text(index: number): string {
    return this.facts.texts[index]!;
  }

  list(list: Expression): readonly Expression[] {
    if (list === UNKNOWN) return NONE;
    const items: Expression[] = [];
    const start = this.first(list);
    for (let index = start, end = start + this.second(list); index < end; index++) items.push(this.facts.items[index]!);
    return items;
  }

  field(declaration: number, field: Field): number {
    return this.facts.declarations[declaration * DECLARATION_WIDTH + field]!;
  }

  declaration(index: number): Declaration {
    return (this.declarations[index] ??= new Declaration(this, index));
  }

  declarationsIn(list: Expression): readonly Declaration[] {
    return list === UNKNOWN ? NONE : this.list(list).map((item) => this.declaration(this.first(item)));
  }

  /** The first declaration of the same name in the same scope. */
  headOf(index: number): number {
    if (!this.heads) {
      this.heads = new Int32Array(this.declarationCount);
      for (let each = 1; each < this.declarationCount; each++) {
        if (this.heads[each]) continue;
        for (let link = each; link; link = this.field(link, Field.Next)) this.heads[link] = each;
      }
    }
    return this.heads[index]!;
  }

  get exports(): ReadonlyMap<string, readonly Expression[]> {
    if (this.exportTable) return this.exportTable;
    const table = (this.exportTable = new Map<string, Expression[]>());
    const { exports } = this.facts;
    for (let at = 0; at < exports.length; at += 2) listAt(table, this.text(exports[at]!)).push(exports[at + 1]!);
    return table;
  }

  /** The node with this qualified name, or the file's for the empty text. */
  nodeId(symbolText: number): string {
    return symbolText ? symbolId(this.path, this.text(symbolText)) : this.path;
  }
}

export class Declaration {
  readonly kind: Kind;
  /** The type of its value, or what a function returns, or what an alias stands for. */
  readonly typeCell = new Cell<Type>();
  ancestryCell: Cell<readonly Type[]> | undefined = undefined;
  /** For a type that other declarations add to. */
  partsCell: Cell<readonly Declaration[]> | undefined = undefined;
  membersCell: Cell<ReadonlyMap<string, readonly Declaration[]>> | undefined = undefined;
  /** What an import leads to, by meaning. */
  importCells: CellTable<number, readonly Found[]> | undefined = undefined;
  private namesakeList: readonly Declaration[] | undefined = undefined;
  private memberTable: Map<string, Declaration[]> | undefined = undefined;
  private id: string | undefined = undefined;

  constructor(
    readonly file: SourceFile,
    readonly index: number,
  ) {
    this.kind = file.field(index, Field.Kind);
  }

  has(flag: Flag): boolean {
    return (this.file.field(this.index, Field.Flags) & flag) !== 0;
  }

  get name(): string {
    return this.file.text(this.file.field(this.index, Field.Name));
  }

  get hasSymbol(): boolean {
    return this.file.field(this.index, Field.Symbol) !== 0;
  }

  get nodeId(): string | undefined {
    if (!this.hasSymbol || this.file.isStub) return undefined;
    return (this.id ??= this.file.nodeId(this.file.field(this.index, Field.Symbol)));
  }

  get line(): number {
    return this.file.field(this.index, Field.Line);
  }

  get type(): Expression {
    return this.file.field(this.index, Field.Type);
  }

  get value(): Expression {
    return this.file.field(this.index, Field.Value);
  }

  get parameters(): readonly Declaration[] {
    return this.file.declarationsIn(this.file.field(this.index, Field.Parameters));
  }

  get typeParameters(): readonly Declaration[] {
    return this.file.declarationsIn(this.file.field(this.index, Field.TypeParameters));
  }

  get bases(): readonly Expression[] {
    return this.file.list(this.file.field(this.index, Field.Bases));
  }

  get hasMembers(): boolean {
    return this.file.field(this.index, Field.Members) !== UNKNOWN;
  }

  /** Its own members and those of the declarations that merge with it, by name. */
  get members(): ReadonlyMap<string, readonly Declaration[]> {
    if (this.memberTable) return this.memberTable;
    const table = (this.memberTable = new Map<string, Declaration[]>());
    for (const { file, index } of this.namesakes) {
      for (const member of file.declarationsIn(file.field(index, Field.Members)))
        listAt(table, member.name).push(member);
    }
    return table;
  }

  /** Every declaration of this name in this scope, itself included. */
  get namesakes(): readonly Declaration[] {
    if (this.namesakeList) return this.namesakeList;
    const { file } = this;
    const head = file.headOf(this.index);
    if (head !== this.index) return (this.namesakeList = file.declaration(head).namesakes);
    const namesakes: Declaration[] = [];
    for (let link = head; link; link = file.field(link, Field.Next)) namesakes.push(file.declaration(link));
    return (this.namesakeList = namesakes);
  }
}

export class CellTable<Key, Value> {
  private cells: Map<Key, Cell<Value>> | undefined = undefined;

  at(key: Key): Cell<Value> {
    let cell = (this.cells ??= new Map()).get(key);
    if (!cell) this.cells.set(key, (cell = new Cell<Value>()));
    return cell;
  }
}
