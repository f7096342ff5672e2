import { symbolId } from '../../../contracts/graph.ts';
import { Field, Op, WRITTEN_WIDTH, type Expression } from '../../facts/model.ts';
import { Notes, callLabels, lastName } from '../../facts/notes.ts';
import { listAt } from '../../linker/list-at.ts';
import type { Declaration, SourceFile } from '../../linker/source-file.ts';
import type { Place } from '../values.ts';

const indexes = new WeakMap<SourceFile, FileIndex>();

export function indexOf(file: SourceFile): FileIndex {
  let index = indexes.get(file);
  if (!index) indexes.set(file, (index = new FileIndex(file)));
  return index;
}

/** The ways back through one file's facts. Each is built when it is first needed. */
class FileIndex {
  private noteTable: Notes | undefined;
  private labels: Map<Expression, string> | undefined;
  private rows: Map<Expression, number> | undefined;
  private bodies: Map<string, Expression[]> | undefined;
  private named: Map<string, Expression[]> | undefined;
  private functions: Int32Array | undefined;
  private classes: Int32Array | undefined;
  private takers: Map<number, Expression> | undefined;

  constructor(private readonly file: SourceFile) {}

  get notes(): Notes {
    return (this.noteTable ??= new Notes(this.file.facts));
  }

  callId(call: Expression): string {
    const label = (this.labels ??= callLabels(this.file.facts)).get(call) ?? '#';
    return label[0] === '#' ? this.file.path + label : symbolId(this.file.path, label);
  }

  placeOf(call: Expression): Place | undefined {
    const { written } = this.file.facts;
    if (!this.rows) {
      this.rows = new Map();
      for (let at = 0; at < written.length; at += WRITTEN_WIDTH) this.rows.set(written[at + 2]!, at);
    }
    const at = this.rows.get(call);
    return at === undefined ? undefined : { from: this.file.nodeId(written[at]!), line: written[at + 1]! };
  }

  /** The calls and subscripts that are written in a function. */
  writtenIn({ index }: Declaration): readonly Expression[] {
    const { written } = this.file.facts;
    if (!this.bodies) {
      this.bodies = new Map();
      for (let at = 0; at < written.length; at += WRITTEN_WIDTH) {
        if (written[at]) listAt(this.bodies, this.file.text(written[at]!)).push(written[at + 2]!);
      }
    }
    return this.bodies.get(this.file.text(this.file.field(index, Field.Symbol))) ?? [];
  }

  /** The calls and instantiations whose callee ends in this name. */
  callsNamed(name: string): readonly Expression[] {
    const { file } = this;
    if (!this.named) {
      this.named = new Map();
      const { written } = file.facts;
      for (let at = 2; at < written.length; at += WRITTEN_WIDTH) {
        const call = written[at]!;
        if (file.op(call) !== Op.Index)
          listAt(this.named, file.text(lastName(file.facts, file.first(call)))).push(call);
      }
    }
    return this.named.get(name) ?? [];
  }

  functionOf(parameter: Declaration): Declaration | undefined {
    const owner = (this.functions ??= this.ownersBy(Field.Parameters))[parameter.index];
    return owner ? this.file.declaration(owner) : undefined;
  }

  classOf(member: Declaration): Declaration | undefined {
    const owner = (this.classes ??= this.ownersBy(Field.Members))[member.index];
    return owner ? this.file.declaration(owner) : undefined;
  }

  /** The call that an anonymous function is an argument of. */
  takerOf({ index }: Declaration): Expression | undefined {
    const { file } = this;
    if (!this.takers) {
      this.takers = new Map();
      const { written } = file.facts;
      for (let at = 2; at < written.length; at += WRITTEN_WIDTH) {
        const call = written[at]!;
        if (file.op(call) === Op.Index) continue;
        for (const argument of file.list(file.second(call))) {
          if (file.op(argument) === Op.Declared) this.takers.set(file.first(argument), call);
        }
      }
    }
    return this.takers.get(index);
  }

  private ownersBy(field: Field): Int32Array {
    const { file } = this;
    const { items } = file.facts;
    const owners = new Int32Array(file.declarationCount);
    for (let owner = 1; owner < file.declarationCount; owner++) {
      const list = file.field(owner, field);
      for (let at = file.first(list), end = at + file.second(list); at < end; at++)
        owners[file.first(items[at]!)] = owner;
    }
    return owners;
  }
}
