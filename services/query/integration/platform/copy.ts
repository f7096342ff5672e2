import { pathOfId } from '../../../../contracts/graph.ts';
import { keyLabel, type Touched } from '../../../../contracts/operations/impact-keys.ts';
import type { Edge } from '../../../../contracts/operations/integration/follow-change.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { listNote } from '../../../../graph/answers/views.ts';
import { distinct, groupBy } from '../../../../graph/collections.ts';
import { type Contact, contactsOf } from '../../../../graph/contacts/contacts.ts';
import { nodeMap } from '../../../../graph/nodes.ts';
import { resolutionsOf } from '../../../../graph/organisation/exports.ts';
import { isTestPath } from '../../../../graph/search/path-roles.ts';
import { contactsMeant } from '../../impact/key-target.ts';
import type { Outreach } from '../../impact/outreach.ts';
import { touchedOf } from '../../impact/touched.ts';

/** The edge of a working tree, as the platform's copy of it has things. Connections are made between indexed places. */
export interface AtCopy {
  /** Each touched key at the copy's place, with the key as it was sent. */
  keys: Map<Touched, Touched>;
  /** What the copy offers, and the change takes away. */
  formerKeys: Touched[];
  formerExports: Outreach['exports'];
  /** The copy's contacts with the key that was asked about. */
  named: Contact[];
  /** A note on the keys that the copy lacks. */
  unmatched: string[];
}

export async function placedAtCopy(context: Context, { keys, named, former }: Edge): Promise<AtCopy> {
  const { all } = await contactsOf(context);
  const byKey = groupBy(all, (contact) => `${contact.role} ${keyLabel(contact)}`);
  const placed = new Map<Touched, Touched>();
  const unmatched: Touched[] = [];
  for (const key of keys) {
    const same = byKey.get(`${key.role} ${keyLabel(key)}`) ?? [];
    const distance = ({ path, symbol, lines }: Contact): number =>
      (path === key.path ? 0 : 2e6) + (symbol === key.id ? 0 : 1e6) + Math.abs(lines[0]! - key.line);
    const [nearest] = same.toSorted((a, b) => distance(a) - distance(b));
    if (nearest) placed.set({ ...key, path: nearest.path, line: nearest.lines[0]! }, key);
    else if (key.role === 'provides' || key.verb === 'writes') unmatched.push(key);
  }

  // On the same commit, all that is gone is the working tree's doing. On another, the copy may simply be ahead.
  const isSameCommit = former.revision !== undefined && former.revision === context.header.revision;
  const [paths, symbols] = [new Set(former.paths), new Set(former.symbols)];
  const isChanged = (id: string | undefined): boolean =>
    id !== undefined && (isSameCommit || symbols.has(id) || paths.has(pathOfId(id)));
  const provided = new Set(former.provided.map(keyLabel));
  const gone = all.filter(
    (contact) =>
      contact.role === 'provides' &&
      !provided.has(keyLabel(contact)) &&
      !isTestPath(contact.path) &&
      (isChanged(contact.symbol) || isChanged(contact.handler)),
  );

  return {
    keys: placed,
    formerKeys: gone.map((contact) => touchedOf(contact)),
    formerExports: await formerExports(context, former.lost, isChanged),
    named: named ? contactsMeant(all, named) : [],
    unmatched: listNote('New to the platform, so not matched with users', distinct(unmatched.map(keyLabel))),
  };
}

async function formerExports(
  context: Context,
  lost: string[],
  isChanged: (id: string | undefined) => boolean,
): Promise<Outreach['exports']> {
  const resolved = await resolutionsOf(context, lost);
  const nodes = await nodeMap(
    context.graph,
    resolved.flatMap(({ resolution }) => resolution.symbols),
  );
  return resolved.flatMap(({ name, publication: { path, doubt }, resolution }) =>
    resolution.symbols
      .filter((id) => nodes.has(id) && (isChanged(id) || isChanged(resolution.entry)))
      .map((target) => {
        const publisher = { identity: context.repository.identity, path, doubt };
        return {
          name,
          target,
          line: nodes.get(target)!.start,
          isInferred: resolution.isInferred,
          isGone: true as const,
          publisher,
        };
      }),
  );
}
