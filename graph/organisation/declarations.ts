import { exportPathOf, isMemberStep } from '../../contracts/exports.ts';
import { type GraphNode, keyOfId } from '../../contracts/graph.ts';
import { organisationId } from '../../contracts/operations/organisation/span.ts';
import type { Call } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import { distinct, groupBy } from '../collections.ts';
import { MOST_BETWEEN, OVERLOADED } from './demand.ts';
import { locatedOf, publishersIn } from './exports.ts';
import { inEach, type Member, organisationOf } from './members.ts';
import { type Publishers, resolvedBy } from './publishers.ts';

const MOST_TOLD = 3;

/** Where an export name is declared. */
export interface Declared {
  /** As it was asked. */
  name: string;
  member: Member;
  node: GraphNode;
  doubt?: string;
}

/** Follows export names through every package that could publish them, and on through those that it passes on. */
export async function declarationsOf(
  call: Call,
  publishers: Publishers,
  names: readonly string[],
): Promise<Declared[]> {
  const reached: { name: string; member: Member; id: string; doubt?: string }[] = [];
  let open: { name: string; now: string; doubt?: string }[] = names.map((name) => ({ name, now: name }));
  for (let depth = 0; open.length > 0 && depth <= MOST_BETWEEN; depth++) {
    const asked = open.flatMap((each) => publishers.of(each.now).map((publisher) => ({ ...each, publisher })));
    open = [];
    for (const [publisher, questions] of groupBy(asked, (each) => each.publisher)) {
      const { member } = publisher.party;
      const resolved = await resolvedBy(call, publisher, distinct(questions.map(({ now }) => now)));
      for (const { name, now, doubt: earlier } of questions) {
        const { symbols = [], onward = [], isGuess } = resolved.get(now) ?? {};
        const doubt =
          earlier ??
          publishers.doubtAbout(now, member.repository.identity, publisher.publication) ??
          (isGuess && OVERLOADED);
        reached.push(...symbols.map((id) => ({ name, member, id, doubt })));
        open.push(...onward.map((further) => ({ name, now: further, doubt })));
      }
    }
  }
  const byMember = groupBy(reached, ({ member }) => member);
  const found = await inEach(call, [...byMember.keys()], async ({ graph }, member) => {
    const all = byMember.get(member)!;
    const nodes = new Map((await graph.nodesById(all.map(({ id }) => id))).map((node) => [node.id, node]));
    return all.flatMap(({ name, id, doubt }) => (nodes.has(id) ? { name, member, node: nodes.get(id)!, doubt } : []));
  });
  return found.flatMap(({ result }) => result);
}

/** For a name that this repository only takes from an outside package: where that defines it, if it is indexed. */
export async function adviceOnImport(context: Context, text: string): Promise<string | undefined> {
  const { call, graph } = context;
  const ending = `.${text.replace(/^.*::|\(\)$/g, '')}`;
  const names = distinct((await graph.edgesOfType('CONSUMES')).map(({ to }) => to)).flatMap((id) => {
    const key = keyOfId(id);
    if (key?.type !== 'Export') return [];
    const { module, steps } = exportPathOf(key.name);
    const dotted = [module.replace(/^\w+:/, '.'), ...steps.filter(isMemberStep)].join('.');
    return dotted.endsWith(ending) ? key.name : [];
  });
  if (names.length === 0) return undefined;

  const organisation = await organisationOf(call, { own: locatedOf(context), asIndexed: true });
  const declared = await declarationsOf(call, await publishersIn(call, organisation), names);
  const places = distinct(
    declared.map(({ member, node, doubt }) => {
      const id = organisationId(member.repository.name, node.id);
      return `${id} (line ${node.start}${doubt ? `; in doubt: ${doubt}` : ''})`;
    }),
  ).sort();
  const modules = distinct(names.map((name) => exportPathOf(name).module)).sort();
  const origin = `It comes from ${modules.slice(0, MOST_TOLD).join(', ')}`;
  if (call.session.platform) return `${origin}; search_symbols looks for its definition in other repositories.`;
  if (places.length === 0) return `${origin}, and no indexed repository shows its definition.`;
  const more = places.length > MOST_TOLD ? ` and ${places.length - MOST_TOLD} more` : '';
  return `${origin}. As last indexed, it is defined at ${places.slice(0, MOST_TOLD).join(', ')}${more}.`;
}
