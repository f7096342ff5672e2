import { posix } from 'node:path';
import { plainName } from '../../../contracts/rpcs.ts';
import { distinct, groupBy } from '../../collections.ts';
import { isTestPath } from '../../search/path-roles.ts';
import { type RpcContact, simpleNameOf, withRpc } from './model.ts';

/** Tells which declared RPC a piece of code means. Copies of one declaration are one RPC. */
export class Declarations {
  private readonly byPlainName: Map<string, RpcContact[]>;
  private readonly services: Set<string>;

  constructor(declared: readonly RpcContact[]) {
    this.byPlainName = groupBy(declared, ({ detail: { rpc } }) => plainKey(rpc.service, rpc.method));
    this.services = new Set(declared.map(({ detail }) => plainKey(detail.rpc.service, '')));
  }

  /** The contact under its RPC's whole name. `tie` holds for any of these declarations, if there is no better one. */
  resolve(contact: RpcContact, tie?: string): RpcContact | undefined {
    const { rpc } = contact.detail;
    const named = (method: string): RpcContact[] | undefined => this.byPlainName.get(plainKey(rpc.service, method));
    const all = named(rpc.method) ?? named(`${rpc.method}Async`) ?? [];
    const homes = rpc.homes.map(dotted);
    const visible = all.filter(
      (each) => (!isTestPath(each.path) || isTestPath(contact.path)) && !isOtherVersion(homes, each.detail.rpc.service),
    );
    const scores = visible.map((each) => overlap(homes, each));
    const best = Math.max(0, ...scores);
    const meant = visible.filter((_, at) => scores[at] === best);
    if (distinct(meant.map(({ name }) => name)).length !== 1) return undefined;
    const { service, method } = meant[0]!.detail.rpc;
    const reason = best > 0 ? 'the package of its generated code' : tie;
    return withRpc(contact, { ...rpc, service, method, tie: reason, use: rpc.use === 'guessed' ? 'called' : rpc.use });
  }

  /** A service of that name is declared, and none has this method. */
  lacksMethodOf({ detail: { rpc } }: RpcContact): boolean {
    return this.services.has(plainKey(rpc.service, '')) && !this.byPlainName.has(plainKey(rpc.service, rpc.method));
  }
}

export function plainKey(service: string, method: string): string {
  return plainName(`${simpleNameOf(service)}/${method}`);
}

/** How much of what the declaration's generated code is called lies in these paths. */
function overlap(homes: readonly string[], { path, detail: { rpc } }: RpcContact): number {
  const stem = posix.basename(path, '.proto');
  const names = [
    rpc.service,
    rpc.service.slice(0, rpc.service.lastIndexOf('.') + 1),
    ...rpc.homes.filter((home) => !home.startsWith('.')),
    `${stem}_pb2_grpc`,
    `${stem}_grpc_pb`,
  ].map(dotted);
  // The service's own name is in every path.
  const telling = names.filter((name) => name !== '.' && name !== dotted(simpleNameOf(rpc.service)));
  const lengths = telling.map((name) => (homes.some((home) => home.includes(name)) ? name.length : 0));
  return lengths.reduce((sum, length) => sum + length, 0);
}

/** Code from `shop/v2` does not mean `shop.v1`. */
function isOtherVersion(homes: readonly string[], service: string): boolean {
  const versionsIn = (name: string): string[] => name.split('.').filter((part) => /^v\d/.test(part));
  const declared = versionsIn(dotted(service));
  const used = homes.flatMap(versionsIn);
  return declared.length > 0 && used.length > 0 && !used.some((each) => declared.includes(each));
}

function dotted(path: string): string {
  return `.${plainName(path)}.`.replace(/\W+/g, '.');
}
