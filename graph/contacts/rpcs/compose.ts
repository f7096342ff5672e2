import { rpcKeyOf, type StoredRpcDetail } from '../../../contracts/rpcs.ts';
import type { Context } from '../../answers/context.ts';
import { groupBy } from '../../collections.ts';
import { nodeMap } from '../../nodes.ts';
import { isTestPath } from '../../search/path-roles.ts';
import type { Contact } from '../contacts.ts';
import { packageOf } from '../endpoints/services.ts';
import { Declarations } from './declarations.ts';
import { isDeclaration, type RpcContact, withRpc } from './model.ts';

const MOCKS = /(?:^|[/_.])(?:mocks?|fakes?)[/_.]/i;

/** Joins a repository's servers and calls to its own declarations. `guessed` wait for another repository's. */
export async function composeRpcs(
  stored: readonly Contact<StoredRpcDetail>[],
  { graph, tree }: Context,
): Promise<{ contacts: RpcContact[]; guessed: RpcContact[] }> {
  if (stored.length === 0) return { contacts: [], guessed: [] };
  const handlers = await nodeMap(
    graph,
    stored.flatMap(({ handler }) => handler ?? []),
  );
  const written = stored.filter(isReal).map((contact) => {
    const key = rpcKeyOf(contact.name)!;
    // A server that both extends its base and is registered is still one.
    const node = handlers.get(contact.handler ?? '');
    const placed = node ? { ...contact, symbol: node.id, path: node.path, lines: [node.start] } : contact;
    const isCode = key.use !== 'declared' && key.use !== 'generated';
    const detail = {
      service: packageOf(tree, placed.path),
      ...(contact.role === 'consumes' && { base: { kind: 'unknown' } as const }),
      ...(!isCode && { isOnlyDeclared: true as const }),
      ...(isTestPath(placed.path) && { isInTest: true as const }),
    };
    const method = isCode ? inPascalCase(key.method, contact.path) : key.method;
    return withRpc({ ...placed, detail }, { ...key, method, homes: contact.detail?.homes ?? [] });
  });

  const inProto = new Set(written.flatMap(({ name, detail }) => (detail.rpc.use === 'declared' ? name : [])));
  const declared = written.filter(
    (each) => isDeclaration(each) && (each.detail.rpc.use === 'declared' || !inProto.has(each.name)),
  );
  const declarations = new Declarations(declared);
  const contacts = [...declared];
  const guessed: RpcContact[] = [];
  const code = groupBy(
    written.filter((each) => !isDeclaration(each)),
    ({ name, role, path, lines }) => `${name} ${role} ${lines[0]} ${path}`,
  );
  for (const [contact] of code.values()) {
    const resolved = declarations.resolve(contact!, 'the declaration in its repository');
    // A server's type may have methods for other services, and helpers.
    const { use } = contact!.detail.rpc;
    const isGuess = !resolved && (use === 'guessed' || (use === 'served' && declarations.lacksMethodOf(contact!)));
    (isGuess ? guessed : contacts).push(resolved ?? contact!);
  }
  return { contacts, guessed };
}

/** In a test, a server is a stand-in, and so may be any client that it is not seen to make. */
function isReal({ name, path, evidence }: Contact): boolean {
  const { use } = rpcKeyOf(name)!;
  if (use === 'declared') return true;
  return !MOCKS.test(path) && (!isTestPath(path) || (use !== 'served' && evidence === 'exact'));
}

/** As `.proto` files write it, without the ending that C# adds. */
function inPascalCase(method: string, path: string): string {
  const bare = path.endsWith('.cs') ? method.replace(/(?<=.)Async$/, '') : method;
  return bare.replace(/(?:^|_)([a-z])/g, (_, letter: string) => letter.toUpperCase());
}
