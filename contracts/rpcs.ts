// An RPC is an `Endpoint` key. Code names its service without the package, so answers join it to its declaration.

/**
 * `declared` is in a `.proto` file and `generated` in code made from one: both have the service's whole name. `served`
 * and `called` are plainly gRPC, while `guessed` is a call that counts only once such an RPC is known.
 */
export type RpcUse = 'declared' | 'generated' | 'served' | 'called' | 'guessed';

export interface RpcKey {
  use: RpcUse;
  service: string;
  /** As its language spells it. */
  method: string;
}

export interface StoredRpcDetail {
  /** Of a declaration, the packages and modules that its code is generated into. Of code, where it takes that from. */
  homes?: string[];
  /** The id of the function that answers it. */
  handler?: string;
}

export function rpcKeyName({ use, service, method }: RpcKey): string {
  return `rpc ${use} ${service}/${method}`;
}

export function rpcKeyOf(name: string): RpcKey | undefined {
  const [, use, service, method] = /^rpc (\w+) ([\w.]+)\/(\w+)$/.exec(name) ?? [];
  return use ? { use: use as RpcUse, service: service!, method: method! } : undefined;
}

/** What stays of a name in every language's spelling. */
export function plainName(name: string): string {
  return name.replaceAll('_', '').toLowerCase();
}
