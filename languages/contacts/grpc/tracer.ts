// Follows names back to generated code. The evaluator cannot serve here: it knows a framework by its being outside
// the repository, and generated code may be inside, outside or nowhere.
import { Field, Kind, Meaning, Note, Op, UNKNOWN, type Expression } from '../../facts/model.ts';
import { lastName } from '../../facts/notes.ts';
import { contentKey } from '../../linker/keys.ts';
import { find, withoutNarrowing } from '../../linker/names.ts';
import type { Declaration, SourceFile } from '../../linker/source-file.ts';
import { Tag } from '../../linker/types.ts';
import { indexOf } from '../evaluate/file-index.ts';
import { GENERATED_FILE, type GeneratedNames, MAYBE_GENERATED_FILE, WIRE_NAME } from './generated-names.ts';

const DEEPEST = 10;
const MOST_STEPS = 200;
const ANY_MEANING = Meaning.Value | Meaning.Type;
/** Types that hold one value, and are used as if they were it. */
const HOLDER = /^(?:Promise|Task|Optional|Option|Result|Arc|Rc|Box|Mutex)$/;
const MAKES_CREDENTIALS = /redentials\.create(?:Insecure|Ssl)$/;

/** A service, as code names it. */
export interface Named {
  service: string;
  /** The paths that the generated code is taken from. */
  homes: string[];
  /** Nothing but gRPC has such a name. */
  isSure: boolean;
  /** It is known only by a declared type, which a mock may have too. */
  isTyped?: boolean;
}

export class Tracer {
  private steps = 0;
  private readonly clients = new Map<Expression, Named | undefined>();

  constructor(private readonly names: GeneratedNames) {}

  /** The service whose client this value is. One tracer is asked about one file. */
  clientOf(file: SourceFile, value: Expression): Named | undefined {
    this.steps = 0;
    if (!this.clients.has(value)) this.clients.set(value, this.follow(file, value, 0));
    return this.clients.get(value);
  }

  /** The service that a name stands for, unless it leads to code that somebody wrote. */
  named(file: SourceFile, name: Expression, patterns: readonly RegExp[] = []): Named | undefined {
    const paths = pathsOf(file, name);
    const [match] = paths.flatMap((path) => patterns.map((each) => each.exec(path)).filter((each) => each !== null));
    if (!match) return undefined;
    const declared = declarationsAt(file, name).filter(({ kind }) => kind !== Kind.Variable);
    const service = match.groups!.service!;
    if (!declared.every((each) => isGenerated(each.file))) return undefined;
    const wire = declared.flatMap((each) => rpcsIn(each.file)).find((rpc) => rpc.simpleName === service);
    return { service, homes: wire ? [wire.service] : paths, isSure: wire !== undefined };
  }

  private follow(file: SourceFile, written: Expression, depth: number): Named | undefined {
    if (written === UNKNOWN || depth > DEEPEST || this.steps++ > MOST_STEPS) return undefined;
    const expression = withoutNarrowing(file, written);
    const first = file.first(expression);
    const next = (inner: Expression): Named | undefined => this.follow(file, inner, depth + 1);
    switch (file.op(expression)) {
      case Op.Await:
        return next(first);
      // Go gives a client first, and an error beside it.
      case Op.Index: {
        const key = file.second(expression);
        return file.op(key) === Op.Integer && file.first(key) === 0 ? next(first) : undefined;
      }
      case Op.Tuple:
        return next(file.list(first)[0] ?? UNKNOWN);
      case Op.Union:
        return firstOf(file.list(first), next);
      case Op.Destructured:
        return next(file.first(file.second(expression)));
      case Op.Builtin:
        return HOLDER.test(file.text(first)) ? next(file.list(file.second(expression))[0] ?? UNKNOWN) : undefined;
      case Op.Instance: {
        if (HOLDER.test(lastNameOf(file, first))) return next(file.list(file.second(expression))[0] ?? UNKNOWN);
        const typed = this.client(file, first);
        return typed && { ...typed, isTyped: true };
      }
      case Op.Call:
      case Op.New:
        return this.resultOf(file, expression, depth + 1);
      default:
        return firstOf(declarationsAt(file, expression), (each) =>
          each.kind === Kind.Variable || each.kind === Kind.Function ? this.heldBy(each, depth + 1) : undefined,
        );
    }
  }

  private resultOf(file: SourceFile, call: Expression, depth: number): Named | undefined {
    const callee = withoutNarrowing(file, file.first(call));
    const made = this.client(file, callee);
    // A class that is loaded from a `.proto` at run time has its service's own name.
    const credentials = file.op(call) === Op.New ? file.list(file.second(call))[1] : undefined;
    if (credentials && MAKES_CREDENTIALS.test(pathOf(file, calleeOf(file, credentials)))) {
      const loaded = made ?? this.named(file, callee, [/(?:^|\.)(?<service>[A-Z]\w*?)(?:Client)?$/]);
      return loaded && { ...loaded, isSure: true };
    }
    if (made) return made;
    const isPassedOn = file.op(callee) === Op.Member && this.names.passesOn?.test(lastNameOf(file, callee));
    return this.follow(file, isPassedOn ? file.first(callee) : callee, depth);
  }

  /** What a variable holds, or a function returns. */
  private heldBy({ file, index, type, value }: Declaration, depth: number): Named | undefined {
    const held = [value, ...indexOf(file).notes.of(Note.Held, index)];
    const typed = this.follow(file, type, depth);
    if (typed && !typed.isTyped) return typed;
    return firstOf(held, (each) => this.follow(file, each, depth)) ?? typed;
  }

  private client(file: SourceFile, name: Expression): Named | undefined {
    const last = lastNameOf(file, name) || pathOf(file, name);
    if (!/(?:Client|Stub)$|^(?:new|connect|with_)/.test(last)) return undefined;
    const sure = this.named(file, name, this.names.clients);
    return sure ? { ...sure, isSure: true } : this.named(file, name, this.names.likelyClients);
  }
}

const rpcsByFile = new WeakMap<SourceFile, { service: string; simpleName: string; method: string }[]>();

/** The RPCs that a file was generated from: it has their names on the wire, and declares their client. */
export function rpcsIn(file: SourceFile): { service: string; simpleName: string; method: string }[] {
  let rpcs = rpcsByFile.get(file);
  if (rpcs) return rpcs;
  rpcs = [];
  let declared: Set<string> | undefined;
  for (const text of file.facts.texts) {
    const [, service, simpleName, method] = (text[0] === '/' && WIRE_NAME.exec(text)) || [];
    if (!service) continue;
    declared ??= new Set(declarationsOf(file).flatMap((each) => (each.kind === Kind.Import ? [] : each.name)));
    if (declared.has(`${simpleName}Client`) || declared.has(`${simpleName}Stub`))
      rpcs.push({ service, simpleName: simpleName!, method: method! });
  }
  rpcsByFile.set(file, rpcs);
  return rpcs;
}

export function isGenerated(file: SourceFile): boolean {
  file.program.memo.depend(contentKey(file.path));
  if (GENERATED_FILE.test(file.path) || rpcsIn(file).length > 0) return true;
  return (
    MAYBE_GENERATED_FILE.test(file.path) &&
    declarationsOf(file).some(({ name }) => name === 'SERVICE_NAME' || name === '__ServiceName')
  );
}

export function declarationsOf(file: SourceFile): Declaration[] {
  return Array.from({ length: file.declarationCount - 1 }, (_, index) => file.declaration(index + 1));
}

/** The declarations of the repository that a name or member leads to. */
export function declarationsAt(file: SourceFile, name: Expression): Declaration[] {
  return find(file, name, ANY_MEANING)
    .flatMap((found) => (found.tag === Tag.Declarations ? found.declarations : []))
    .filter((each) => !each.file.isStub);
}

export function lastNameOf(file: SourceFile, expression: Expression): string {
  return file.text(lastName(file.facts, expression));
}

/** As it is written, with imports and aliases spelt out, as `./gen/shop_grpc_pb.CartClient`. */
export function pathOf(file: SourceFile, written: Expression, depth = 0): string {
  if (depth > 2 * DEEPEST) return '';
  const expression = withoutNarrowing(file, written);
  const first = file.first(expression);
  const inner = (each: Expression): string => pathOf(file, each, depth + 1);
  switch (file.op(expression)) {
    case Op.Member:
      return `${inner(first)}.${file.text(file.second(expression))}`;
    case Op.Unqualified:
      return inner(file.second(expression));
    case Op.Instance:
      return inner(first);
    case Op.Free:
      return file.text(first);
    case Op.Module:
    case Op.Required:
      return file.text(file.facts.imports[first]!).replaceAll('::', '.');
    case Op.Name:
    case Op.Declared: {
      const { kind, name, value } = file.declaration(first);
      const isAlias = kind === Kind.Import || (kind === Kind.Variable && file.op(value) !== Op.Instance);
      return (kind === Kind.TypeAlias ? inner(file.field(first, Field.Type)) : isAlias && inner(value)) || name;
    }
    default:
      return '';
  }
}

/** A name that the file does not bind may come from anything that it opens. */
function pathsOf(file: SourceFile, name: Expression): string[] {
  const path = pathOf(file, name);
  let root = withoutNarrowing(file, name);
  while (file.op(root) === Op.Member || file.op(root) === Op.Unqualified)
    root = withoutNarrowing(file, file.op(root) === Op.Member ? file.first(root) : file.second(root));
  const opened = file.op(root) === Op.Free ? file.list(file.second(root)) : [];
  return [path, ...opened.map((each) => `${pathOf(file, each)}.${path}`)];
}

/** Of the call that a value is, or that a variable holds. */
function calleeOf(file: SourceFile, written: Expression): Expression {
  const name = withoutNarrowing(file, written);
  const isName = file.op(name) === Op.Name || file.op(name) === Op.Declared;
  const value = isName ? file.declaration(file.first(name)).value : name;
  return file.op(value) === Op.Call ? file.first(value) : UNKNOWN;
}

function firstOf<Item>(items: readonly Item[], trace: (item: Item) => Named | undefined): Named | undefined {
  for (const item of items) {
    const named = trace(item);
    if (named) return named;
  }
  return undefined;
}
