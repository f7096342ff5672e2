import type { Check } from '../../contracts/decisions.ts';
import { pathOfId } from '../../contracts/graph.ts';
import { counted } from '../../contracts/operations/answer.ts';
import type { Context } from '../answers/context.ts';
import { edgesAcross, selectionAt } from './dependencies.ts';
import type { FoundMention } from './mentions.ts';

export interface Outcome {
  verdict: 'holds' | 'broken' | 'not_checked';
  reason: string;
  /** The first few lines that show it. */
  places: { path: string; line: number }[];
}

const MAX_PLACES = 5;

/** Whether a check of a decision holds in this checkout. What the graph cannot vouch for is `not_checked`. */
export async function outcomeOf(context: Context, check: Check<FoundMention>): Promise<Outcome> {
  const isWanted = check.kind === 'symbol_exists' || check.kind === 'required_dependency';
  const seen = (isThere: boolean, reason: string, places: Outcome['places'] = []): Outcome => ({
    verdict: isThere === isWanted ? 'holds' : 'broken',
    reason,
    places: places.slice(0, MAX_PLACES),
  });

  const ends = 'symbol' in check ? [check.symbol] : [check.from, check.to];
  for (const { name, state } of ends) {
    if (state === 'unknown') return notChecked(`the file of ${name} could not be read whole`);
    if (state === 'ambiguous') return notChecked(`several things are named ${name}`);
  }

  if ('symbol' in check) {
    const { name, now, pin } = check.symbol;
    // Only a reader can tell whether the decision meant the name or the code.
    if (now && pin && now.name !== pin.name) return notChecked(`${name} is now named ${now.id}`);
    if (now) return seen(true, `${now.id} exists`, [{ path: now.path, line: now.start }]);
    const unread = await unreadFileWith(context, name.split(/[.:]/).at(-1) || name);
    return unread ? notChecked(`${unread} could not be read whole`) : seen(false, `nothing is named ${name}`);
  }

  const { from, to } = check;
  const missing = ends.find(({ now }) => !now);
  if (missing) {
    const reason = `nothing is named ${missing.name}`;
    // A mistyped or vanished name must not pass for a prohibition that is kept. A package is gone once it is not used.
    return isWanted || missing.pin?.type === 'Package' ? seen(false, reason) : notChecked(reason);
  }
  const edges = await edgesAcross(context, from.now!, to.now!);
  if (edges.length > 0) {
    const lines = new Map(edges.map((edge) => [`${pathOfId(edge.from)}:${edge.lines[0]}`, edge]));
    const places = [...lines.values()].map((edge) => ({ path: pathOfId(edge.from), line: edge.lines[0]! }));
    return seen(true, `${counted(edges.length, 'edge')} from ${from.name} to ${to.name}`, places);
  }

  const source = await selectionAt(context, from.now!);
  const unread = source.files.find((path) => context.tree.file(path)?.status !== 'indexed');
  if (unread) return notChecked(`${unread} could not be read whole`);
  const doubt = (await context.graph.unresolvedByName([to.now!.name])).find((site) => source.holds(site.from));
  if (doubt) return notChecked(`${pathOfId(doubt.from)}:${doubt.lines[0]} has an unresolved use of ${doubt.name}`);
  return seen(false, `no edge leads from ${from.name} to ${to.name}`);
}

function notChecked(reason: string): Outcome {
  return { verdict: 'not_checked', reason, places: [] };
}

async function unreadFileWith({ graph }: Context, word: string): Promise<string | undefined> {
  const partial = (await graph.incompleteFiles()).filter(({ status }) => status === 'partial').map(({ path }) => path);
  const sources = partial.length > 0 ? await graph.sources(partial) : [];
  return [...sources].flatMap(([path, text]) => (text.includes(word) ? [path] : [])).sort()[0];
}
