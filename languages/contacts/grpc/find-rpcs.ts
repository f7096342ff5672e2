import { rpcKeyName, type RpcKey, type StoredRpcDetail } from '../../../contracts/rpcs.ts';
import { Flag, Kind, Meaning, Op, UNKNOWN, WRITTEN_WIDTH, type Expression } from '../../facts/model.ts';
import { find, typeOfAll, withoutNarrowing } from '../../linker/names.ts';
import { membersOf } from '../../linker/parts.ts';
import type { Declaration, SourceFile } from '../../linker/source-file.ts';
import { Tag } from '../../linker/types.ts';
import { languageOf } from '../../registry.ts';
import type { ContactEdges } from '../edges.ts';
import type { Place } from '../values.ts';
import { GENERATED_NAMES, type GeneratedNames } from './generated-names.ts';
import {
  declarationsAt,
  declarationsOf,
  isGenerated,
  lastNameOf,
  type Named,
  pathOf,
  rpcsIn,
  Tracer,
} from './tracer.ts';

/** A file without any of these is not looked into. It is put to every name and string, so it holds no repetition. */
const HINT =
  /[gG]rpc|tonic|[a-z]Client$|Stub$|_(?:client|stub|server)$|pb2?$|[/.]protos?\b|^client$|^stub$|^addService$|^Unimplemented/;
/** What may follow an RPC's name without changing what is called. */
const INVOKES = /^(?:future|with_call|bind|call|apply)$/;
const STAND_IN = /^(?:[mM]ock|[fF]ake|[sS]tub)[A-Z_]|(?:Mock|Fake)$/;
const MOST_HOMES = 12;
const MOST_ANCESTORS = 10;

/** Adds the RPCs that a file serves, calls or was generated from. `attempt` runs each step that may need other files. */
export function findRpcs(file: SourceFile, edges: ContactEdges, attempt: (work: () => void) => void): void {
  const names = GENERATED_NAMES[languageOf(file.path)?.ecosystem ?? ''];
  if (names && file.facts.texts.some((text) => HINT.test(text))) new RpcFinder(file, names, edges).find(attempt);
}

class RpcFinder {
  private readonly tracer: Tracer;

  constructor(
    private readonly file: SourceFile,
    private readonly names: GeneratedNames,
    private readonly edges: ContactEdges,
  ) {
    this.tracer = new Tracer(names);
  }

  find(attempt: (work: () => void) => void): void {
    const { file } = this;
    const top = { from: file.path, line: 1 };
    for (const { service, method } of rpcsIn(file)) this.add({ use: 'generated', service, method }, {}, top);
    if (isGenerated(file)) return;
    for (const type of this.names.bases.length > 0 ? declarationsOf(file) : []) {
      if (type.bases.length > 0 && type.kind !== Kind.Interface) attempt(() => this.findInType(type));
    }
    const { written } = file.facts;
    for (let at = 0; at < written.length; at += WRITTEN_WIDTH) {
      const call = written[at + 2]!;
      if (file.op(call) !== Op.Call) continue;
      attempt(() => this.findInCall(call, { from: file.nodeId(written[at]!), line: written[at + 1]! }));
    }
  }

  private findInType(type: Declaration): void {
    const { file } = this;
    const name = type.kind === Kind.Extension ? pathOf(file, type.type).replace(/^.*\./, '') : type.name;
    if (STAND_IN.test(name)) return;
    for (const ancestor of withAncestors(type)) {
      for (const base of basesOf(ancestor)) {
        const named = this.tracer.named(ancestor.file, base, this.names.bases);
        if (named) this.addServer(named, [type], { from: type.nodeId ?? file.path, line: type.line || 1 });
      }
    }
  }

  private findInCall(call: Expression, place: Place): void {
    const { file, names } = this;
    let callee = withoutNarrowing(file, file.first(call));
    if (
      /Server$|_server$|^addService$/.test(lastNameOf(file, callee)) &&
      names.registrar?.name.test(pathOf(file, callee))
    )
      return this.findInRegistration(call, place);
    if (file.op(callee) !== Op.Member) return;
    if (INVOKES.test(lastNameOf(file, callee)) && file.op(file.first(callee)) === Op.Member)
      callee = file.first(callee);
    const method = lastNameOf(file, callee);
    const count = file.list(file.second(call)).length;
    if (!/^[a-z]\w*$/i.test(method) || names.passesOn?.test(method) || !names.mayBeRpc(method, count)) return;
    const client = this.tracer.clientOf(file, file.first(callee));
    if (!client) return;
    const key = { use: client.isSure ? 'called' : 'guessed', service: client.service, method } as const;
    this.add(key, { homes: client.homes }, place, client.isTyped);
  }

  private findInRegistration(call: Expression, place: Place): void {
    const { file } = this;
    const { name, position } = this.names.registrar!;
    const values = file.list(file.second(call));
    if (values.length !== 2) return;
    // grpc-js is handed the service's description, where the others have a function for each service.
    const named = name.source.includes('<service>')
      ? this.tracer.named(file, file.first(call), [name])
      : describedBy(file, values[0]!);
    if (!named) return;
    const types = typesOf(file, values[position]!).filter((type) => !STAND_IN.test(type.name));
    for (const type of types) this.addServer(named, withAncestors(type), place);
  }

  /** An earlier type's method hides a later one's. */
  private addServer({ service, homes }: Named, types: readonly Declaration[], place: Place): void {
    const members = new Map(types.toReversed().flatMap((type) => [...membersOf(type)]));
    for (const [method, [member]] of members) {
      if (!member || !/^\w+$/.test(method) || method === this.file.program.rules.constructorMember) continue;
      if (member.kind !== Kind.Function && types[0]!.kind !== Kind.Object && !member.parameters.length) {
        if (member.file.op(member.value) !== Op.Declared) continue;
      }
      const parameterTypes = member.parameters
        .filter((each) => !each.has(Flag.Receiver))
        .map(({ file, type }) => pathOf(file, type).replace(/^.*\./, ''));
      if (isGenerated(member.file) || member.has(Flag.Private) || !this.names.isHandler(method, parameterTypes))
        continue;
      this.add({ use: 'served', service, method }, { homes, handler: handlerOf(member) }, place);
    }
  }

  private add(key: RpcKey, { homes, handler }: StoredRpcDetail, place: Place, isInferred = false): void {
    const edge = key.use === 'called' || key.use === 'guessed' ? 'CONSUMES' : 'PROVIDES';
    const detail = { homes: homes?.slice(0, MOST_HOMES), handler };
    this.edges.add(
      [{ edge, type: 'Endpoint', name: rpcKeyName(key), detail }],
      place,
      isInferred ? 'inferred' : 'exact',
    );
  }
}

/** `shop.Cart.service` when it is loaded at run time, and `CartService` when it is generated. */
function describedBy(file: SourceFile, description: Expression): Named | undefined {
  const path = pathOf(file, description);
  const [, loaded, generated] = /(\w+)\.service$|(?:pb|proto|grpc|gen).*\.(\w+)Service$/.exec(path) ?? [];
  const service = loaded ?? generated;
  return service ? { service, homes: [path], isSure: true } : undefined;
}

/** The classes or object literals that a value may be. */
function typesOf(file: SourceFile, written: Expression): Declaration[] {
  const value = withoutNarrowing(file, written);
  const type = typeOfAll(find(file, value, Meaning.Value));
  return (type.tag === Tag.Union ? type.parts : [type])
    .flatMap((each) => (each.tag === Tag.Instance || each.tag === Tag.Object ? each.declaration : []))
    .filter((each) => each.kind !== Kind.Interface && !each.file.isStub);
}

function withAncestors(type: Declaration): Declaration[] {
  const types = new Set([type]);
  for (const heir of types) {
    const found = basesOf(heir).flatMap((base) => declarationsAt(heir.file, base));
    for (const each of found) if (each.kind === Kind.Class && types.size < MOST_ANCESTORS) types.add(each);
  }
  return [...types];
}

function basesOf({ file, bases }: Declaration): Expression[] {
  return bases.map((base) => (file.op(base) === Op.Instance ? file.first(base) : base));
}

/** A member of an object literal may only pass a function along, perhaps bound. */
function handlerOf(member: Declaration): string | undefined {
  const { file, kind, nodeId } = member;
  let { value } = member;
  if (kind === Kind.Function || value === UNKNOWN) return nodeId;
  if (file.op(value) === Op.Call && lastNameOf(file, file.first(value)) === 'bind')
    value = file.first(file.first(value));
  return declarationsAt(file, value).find((each) => each.nodeId)?.nodeId ?? nodeId;
}
