import { EDGE_TYPES, type GraphNode, KEY_TYPES, pathOfId, SYMBOL_TYPES } from '../../contracts/graph.ts';
import type { Pin, PinnedBody, PinState, PinType } from '../../contracts/pins.ts';
import type { Context } from '../answers/context.ts';
import { remembered } from '../answers/remember.ts';
import type { Sight } from '../answers/sight.ts';
import { distinct } from '../collections.ts';
import { nodeMap } from '../nodes.ts';
import { bodyHash, bodyOf } from '../sources.ts';
import { folderNode, isWithin } from '../tree.ts';
import { likeness, type Look, lookOf, traitsOf } from './likeness.ts';

/** A part of the code in this checkout. What has no lines has 0 for both, and a group's `path` is its folder. */
export interface Place {
  id: string;
  type: PinType;
  name: string;
  path: string;
  start: number;
  end: number;
}

export interface Whereabouts {
  state: PinState;
  /** When it is present or moved. */
  now?: Place;
  /** Its text is no longer what it was. */
  isChanged?: boolean;
}

const MAX_SEARCHED_FILES = 200;
const GROUP_TYPES: readonly PinType[] = ['System', 'Component', 'Feature'];

const knownIn = remembered(async () => new Map<string, Whereabouts>());
const looksIn = remembered(async () => new Map<string, Look>());

export async function pinOf(context: Context, node: GraphNode): Promise<Pin> {
  const { id, type, name, path } = node;
  const pin: Pin = { id, type, name, paths: path ? [path] : [] };
  if (!hasBody(type)) return pin;
  const lines = (await linesOf(context, [path])).get(path)!;
  const body = { ...traitsOf(lines.slice(node.start - 1, node.end), ownName(node)), twins: [id] };
  const twins = (await lookalikes(context, pin, body)).map((each) => each.node.id);
  return { ...pin, body: { ...body, twins } };
}

/** Where each of these is in this checkout. When two candidates are equally likely, it counts as gone. */
export async function follow(context: Context, pins: readonly Pin[]): Promise<Map<Pin, Whereabouts>> {
  const known = await knownIn(context);
  const keyOf = ({ id, body }: Pin): string => [id, body?.hash, body?.twins].join('\n');
  const unknown = pins.filter((pin) => pin.body && !known.has(keyOf(pin)));
  const nodes = await nodeMap(
    context.graph,
    unknown.map(({ id }) => id),
  );
  const lines = await linesOf(context, [...nodes.keys()].map(pathOfId));
  for (const pin of unknown) {
    if (known.has(keyOf(pin))) continue;
    const node = nodes.get(pin.id);
    known.set(keyOf(pin), node ? found('present', pin, node, lines.get(node.path)!) : await search(context, pin));
  }

  const groups = pins.some(isGroup) ? await (await import('./groups.ts')).groupFollower(context) : undefined;
  const places = new Map<Pin, Whereabouts>();
  for (const pin of pins) {
    places.set(pin, pin.body ? known.get(keyOf(pin))! : isGroup(pin) ? groups!(pin) : await bodiless(context, pin));
  }
  return places;
}

/** What a pin's text lives on in, if anything: also when something else has taken its old place. */
export async function heirOf(context: Context, pin: Pin): Promise<Place | undefined> {
  const { state, now, isChanged } = (await follow(context, [pin])).get(pin)!;
  if (state !== 'present' || !isChanged) return now;
  const lines = (await linesOf(context, [now!.path])).get(now!.path)!.slice(now!.start - 1, now!.end);
  return likeness(pin.body!, lookOf(lines, ownName(now!))) > 0 ? now : ((await search(context, pin)).now ?? now);
}

export function seesAll({ level, sees }: Sight, pins: readonly Pin[]): boolean {
  return level === 'code' && pins.every(({ paths }) => paths.every((path) => sees(path)));
}

export function isGroup({ type }: { type: PinType }): boolean {
  return GROUP_TYPES.includes(type);
}

/** Whether an id is that of a symbol, file or folder, or of something in it. */
export function isInside(inner: string, outer: string): boolean {
  return outer.includes('::') ? `${inner}.`.startsWith(`${outer}.`) : isWithin(pathOfId(inner), outer);
}

export function placeOf({ id, type, name, path, start, end }: Place): Place {
  return { id, type, name, path, start, end };
}

export async function linesOf({ graph }: Context, paths: readonly string[]): Promise<Map<string, string[]>> {
  const wanted = distinct(paths);
  const sources = wanted.length > 0 ? await graph.sources(wanted) : new Map<string, string>();
  return new Map(wanted.map((path) => [path, sources.get(path)?.split('\n') ?? []]));
}

function hasBody(type: PinType): boolean {
  return type === 'File' || SYMBOL_TYPES.some((each) => each === type);
}

function ownName({ type, name }: Place): string | undefined {
  return type === 'File' ? undefined : name;
}

function found(state: PinState, pin: Pin, node: GraphNode, lines: readonly string[]): Whereabouts {
  const body = bodyOf(node, lines);
  const isSame =
    bodyHash(body) === pin.body!.hash || likeness(pin.body!, lookOf(body.split('\n'), ownName(node))) === 2;
  return { state, now: placeOf(node), isChanged: !isSame };
}

async function search(context: Context, pin: Pin): Promise<Whereabouts> {
  const [best, second] = await lookalikes(context, pin, pin.body!);
  if (best && best.score !== second?.score) return found('moved', pin, best.node, best.lines);
  const status = context.tree.file(pathOfId(pin.id))?.status;
  return { state: status === 'skipped' || status === 'partial' ? 'unknown' : 'gone' };
}

/** The likest first. It looks in the pin's own file, at its namesakes, and wherever its probe occurs. */
async function lookalikes(
  context: Context,
  pin: Pin,
  body: PinnedBody,
): Promise<{ node: GraphNode; lines: string[]; score: number }[]> {
  const { graph } = context;
  const home = pathOfId(pin.id);
  const few = <Item>(items: Item[]): Item[] => (items.length > MAX_SEARCHED_FILES ? [] : items);
  const probed = few(body.probe ? await graph.filesContaining(body.probe, { ignoreCase: false }) : []);
  const near = distinct([home, ...probed]);
  const nodes = [
    ...(await (pin.type === 'File' ? graph.nodesById(near) : graph.nodesInFiles(near))),
    ...few(await graph.nodesByName([pin.name])),
  ].filter(({ id, type }) => type === pin.type && !body.twins.includes(id));
  const candidates = [...new Map(nodes.map((node) => [node.id, node])).values()];
  const sources = await linesOf(
    context,
    candidates.map(({ path }) => path),
  );
  const looks = await looksIn(context);
  return candidates
    .flatMap((node) => {
      const lines = sources.get(node.path)!;
      if (!looks.has(node.id)) looks.set(node.id, lookOf(lines.slice(node.start - 1, node.end), ownName(node)));
      const score = likeness(body, looks.get(node.id)!);
      const isNamesake = node.name === pin.name;
      // Next to nothing is left of a one-liner without its name.
      const isTold = isNamesake || body.probe !== undefined;
      return score > 0 && isTold ? [{ node, lines, score: score + Number(isNamesake) / 100 }] : [];
    })
    .sort((a, b) => b.score - a.score);
}

async function bodiless({ graph, tree }: Context, { id, type, name }: Pin): Promise<Whereabouts> {
  if (type === 'Package' || KEY_TYPES.some((each) => each === type)) {
    const isUsed = (await graph.edgesTo([id], EDGE_TYPES)).length > 0;
    return isUsed ? { state: 'present', now: { id, type, name, path: '', start: 0, end: 0 } } : { state: 'gone' };
  }
  return tree.folders.has(id) ? { state: 'present', now: folderNode(id) } : { state: 'gone' };
}
