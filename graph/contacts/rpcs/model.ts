import type { RpcKey } from '../../../contracts/rpcs.ts';
import type { Contact } from '../contacts.ts';
import type { Endpoint } from '../endpoints/model.ts';

/** Once its declaration is known, `service` and `method` are spelt as they are there. */
export interface Rpc extends RpcKey {
  homes: string[];
  /** Why code is taken to mean that declaration. */
  tie?: string;
}

/** It is named `shop.v1.Cart/AddItem`, or `Cart/AddItem` while its package is unknown. */
export type RpcContact = Contact<Endpoint> & { detail: Endpoint & { rpc: Rpc } };

export function isRpc(contact: Contact): contact is RpcContact {
  return contact.type === 'Endpoint' && (contact.detail as Endpoint | undefined)?.rpc !== undefined;
}

export function isDeclaration(contact: Contact): boolean {
  return isRpc(contact) && (contact.detail.rpc.use === 'declared' || contact.detail.rpc.use === 'generated');
}

export function withRpc(contact: Contact<Partial<Endpoint>>, rpc: Rpc): RpcContact {
  const name = `${rpc.service}/${rpc.method}`;
  return { ...contact, name, detail: { ...contact.detail, method: 'RPC', path: `/${name}`, framework: 'gRPC', rpc } };
}

export function simpleNameOf(service: string): string {
  return service.slice(service.lastIndexOf('.') + 1);
}
