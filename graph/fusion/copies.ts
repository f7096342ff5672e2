import { wordsOf } from '../../contracts/search-terms.ts';
import { counted, shortName } from '../../contracts/operations/answer.ts';
import type { Detail, Fact } from '../../contracts/operations/fusion/report.ts';
import type { Spot } from '../../contracts/operations/fusion/shapes.ts';
import { functionsOf, isTelling } from '../analysis/duplicates.ts';
import { kept } from '../analysis/kept.ts';
import type { Call } from '../answers/call.ts';
import type { Context } from '../answers/context.ts';
import { compareText, distinct, groupBy } from '../collections.ts';
import { lineHash } from '../intent/likeness.ts';
import { acrossRepositories, type Member } from '../organisation/members.ts';
import { bodyHash } from '../sources.ts';
import { detailsOf, factOf, listed, sharedAmong, spotsOf } from './facts.ts';
import type { Link } from './links.ts';
import type { Service, Services } from './services.ts';

/** Of their distinct lines, the share that two functions of one name have in common when one was copied and edited. */
const NEAR_SHARE = 0.6;
const LEAST_SHARED_LINES = 5;
/** A shorter line, such as `return;`, is everywhere. */
const TELLING_LENGTH = 12;
/** Namesakes are compared in pairs, and a name that is this common says nothing. */
const MOST_NAMESAKES = 200;
const GENERATED = /generated (?:by|code)|do not edit|@generated|<auto-?generated/i;
const SEARCHED_CHARACTERS = 2000;

interface Body {
  id: string;
  name: string;
  path: string;
  line: number;
  lines: number;
  isTopLevel: boolean;
  isExported: boolean;
  /** Absent for a body so short that it may be alike by chance. */
  hash?: string;
  sketch?: number[];
}

type Copy = Body & Spot & { service: Service };

const bodiesAcross = acrossRepositories(kept('function-bodies', bodiesOf));

/** Functions that stand in several services, and those that a service writes although a package of its has them. */
export async function copiedCode(
  call: Call,
  members: readonly Member[],
  services: Services,
  links: readonly Link[],
): Promise<Fact[]> {
  const all = (await bodiesAcross(call, members)).flatMap(({ header: { name: repository }, result }) =>
    result.flatMap((body): Copy[] => {
      const service = services.at(repository, body.path);
      return service ? [{ ...body, repository, service }] : [];
    }),
  );
  const shared = sharedAmong(familiesOf(all.filter(({ hash }) => hash)));
  const copies = shared.flatMap(({ groups }) => groups.flat());
  const copied = new Set(copies.map(({ repository, id }) => `${repository} ${id}`));
  const isCopied = ({ repository }: Copy, id: string): boolean => copied.has(`${repository} ${id}`);
  const facts = shared.flatMap(({ services: holders, groups }) => {
    const outermost = groups
      .filter((group) => !group.every((copy) => isCopied(copy, copy.id.slice(0, copy.id.lastIndexOf('.')))))
      .sort((a, b) => b[0]!.lines - a[0]!.lines || compareText(a[0]!.id, b[0]!.id));
    if (outermost.length === 0) return [];
    const lines = outermost.reduce((sum, [first]) => sum + first!.lines, 0);
    const title = `${listed(holders)} each hold a copy of ${counted(outermost.length, 'function')}, ${lines} lines in all`;
    return [factOf('copied_code', holders, { title }, outermost.map(detailOf))];
  });
  const others = all.filter((each) => each.isTopLevel && !isCopied(each, each.id));
  return [...facts, ...namesakesOf(others, links)];
}

async function bodiesOf(context: Context): Promise<Body[]> {
  const bodies: Body[] = [];
  for await (const { node, body } of functionsOf(context)) {
    const { id, name, path, start, end, parent, exported, role } = node;
    const isTopLevel = parent === path;
    if (role === 'test' || role === 'test_support' || !(isTopLevel || isTelling(body))) continue;
    const sketch = distinct(body.filter(({ length }) => length >= TELLING_LENGTH).map(lineHash));
    const prints = isTelling(body) && { hash: bodyHash(body.join('')), sketch };
    bodies.push({ id, name, path, line: start, lines: end - start + 1, isTopLevel, isExported: !!exported, ...prints });
  }
  const generated = await generatedFiles(context);
  return bodies.filter(({ path }) => !generated.has(path)).sort((a, b) => compareText(a.id, b.id));
}

/** A generator's output is alike everywhere, and nobody maintains it twice. */
async function generatedFiles({ graph }: Context): Promise<Set<string>> {
  const holding = await Promise.all(
    ['generated', 'do not edit'].map((text) => graph.filesContaining(text, { ignoreCase: true })),
  );
  const sources = await graph.sources(distinct(holding.flat()));
  return new Set(
    [...sources].flatMap(([path, text]) => (GENERATED.test(text.slice(0, SEARCHED_CHARACTERS)) ? path : [])),
  );
}

/** Equal bodies under any name, joined with the edited ones that kept their name. */
function familiesOf(bodies: readonly Copy[]): Copy[][] {
  const sets = [...groupBy(bodies, ({ hash }) => hash).values()];
  const families: Copy[][] = [];
  for (const namesakes of groupBy(sets, ([first]) => first!.name).values()) {
    const own: Copy[][] = [];
    for (const set of namesakes) {
      const kin = namesakes.length > MOST_NAMESAKES ? undefined : own.find(([first]) => areNear(first!, set[0]!));
      if (kin) kin.push(...set);
      else own.push([...set]);
    }
    for (const family of own) families.push(family);
  }
  return families;
}

function areNear({ sketch: one = [] }: Copy, { sketch: other = [] }: Copy): boolean {
  const lines = new Set(one);
  const shared = other.filter((line) => lines.has(line)).length;
  return shared >= LEAST_SHARED_LINES && shared >= NEAR_SHARE * Math.max(one.length, other.length);
}

function detailOf(family: Copy[]): Detail {
  const { id, lines, hash } = family[0]!;
  const edited = family.some((copy) => copy.hash !== hash) ? ', nearly the same' : '';
  return { name: `${shortName(id)} (${lines} lines${edited})`, places: spotsOf(family) };
}

function namesakesOf(functions: readonly Copy[], links: readonly Link[]): Fact[] {
  const byService = groupBy(functions, ({ service }) => service);
  const imports = links.filter(({ kind, doubt, service }) => kind === 'package' && !doubt && service);
  return [...groupBy(imports, ({ from, service }) => `${from.id}\n${service!.id}`).values()].flatMap((own) => {
    const { from, service: library } = own[0] as Required<Link>;
    const offered = groupBy(
      (byService.get(library) ?? []).filter(({ isExported, name }) => isExported && wordsOf(name)[0]?.whole),
      ({ name }) => name,
    );
    // A function that calls its namesake is a wrapper.
    const wraps = ({ id, name }: Copy): boolean =>
      own.some((link) => link.place.id === id && link.name.endsWith(`.${name}`));
    const pairs = (byService.get(from) ?? []).flatMap((place) =>
      (offered.get(place.name) ?? []).flatMap((to) => (wraps(place) ? [] : [{ name: place.name, place, to }])),
    );
    if (pairs.length === 0) return [];
    const details = detailsOf(pairs);
    const title = `${from.name} imports from ${library.name}, but has its own version of ${counted(details.length, 'function')}`;
    return [factOf('namesake', [from, library], { title, doubt: 'only the names match' }, details)];
  });
}
