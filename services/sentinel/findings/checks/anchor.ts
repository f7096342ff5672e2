import { posix } from 'node:path';
import type { GraphNode } from '../../../../contracts/graph.ts';
import { type Anchor, anchorTexts } from '../../../../contracts/marks.ts';
import { featuresOf } from '../../../../graph/features/features.ts';
import { namedId } from '../../../../graph/features/model.ts';
import { relationsAt } from '../../../../graph/features/relations.ts';
import { folderOf } from '../../../../graph/tree.ts';
import { goneTest, isInCode } from './absence.ts';
import type { Check, Observation } from './check.ts';
import type { Inventory } from './inventory.ts';

type Anchored = Anchor & { node: GraphNode };

const PATH = /(?<![\w/:.-])(?:[\w.-]+\/)+[\w.-]+\.(?:[cm]?[jt]sx?|py|go|rs|java|rb|md|sql|ya?ml|json)\b/g;
/** Prose has no such words: one in backticks, or one that is called. */
const NAME = /`(?:\w+\.)*([A-Za-z_]\w{2,})(?:\(\))?`|\b([A-Za-z_]\w{2,})\(\)/g;

export const ANCHOR: Check = {
  name: 'anchor',
  reads: 'text',
  async run(inventory) {
    const anchors = inventory.marked.flatMap((node) =>
      (node.marks!.anchors ?? []).map((anchor) => ({ ...anchor, node })),
    );
    if (anchors.length === 0) return { found: [] };
    const links = anchors.filter(({ kind }) => kind === 'connects');
    return {
      found: [...(await goneCode(inventory, anchors)), ...(links.length > 0 ? await goneLinks(inventory, links) : [])],
    };
  },
};

function placeOf({ node, line }: Anchored): Pick<Observation, 'path' | 'line' | 'symbol'> {
  return { path: node.path, line, symbol: node.type === 'File' ? undefined : node.id };
}

async function goneCode(inventory: Inventory, anchors: Anchored[]): Promise<Observation[]> {
  const { graph, tree } = inventory.context;
  const isGone = await goneTest(inventory);
  const exists = async (name: string): Promise<boolean> =>
    (await graph.nodesByName([name])).length > 0 || isInCode(inventory, name, new RegExp(`\\b${name}\\b`));
  const found = new Map<string, Observation>();
  for (const anchor of anchors) {
    const text = `${anchor.kind === 'summary' ? anchor.text : ''}\n${anchor.notes ?? ''}`;
    const gone: string[] = (text.match(PATH) ?? []).filter(
      (path) =>
        [path, `${folderOf(anchor.node.path)}/${path}`].every((each) => isGone(posix.normalize(each))) &&
        !tree.files.some((file) => file.path.endsWith(`/${path}`)),
    );
    for (const [, quoted, called] of text.matchAll(NAME))
      if (!(await exists(quoted ?? called!))) gone.push(quoted ?? called!);
    for (const key of gone) {
      const message = `An anchor names ${key}, which is not in the code.`;
      found.set(`${anchor.node.id} ${key}`, { ...placeOf(anchor), key, severity: 'medium', message });
    }
  }
  return [...found.values()];
}

async function goneLinks({ context }: Inventory, links: Anchored[]): Promise<Observation[]> {
  const { graph, tree } = context;
  const grouping = await featuresOf(context);
  const slug = (name: string): string => namedId('feature', name);
  const modules = (await graph.markedNodes()).flatMap(({ marks }) => anchorTexts(marks, 'module'));
  const groups = [...grouping.features, ...grouping.components, ...grouping.systems];
  const names = new Set([...groups.map(({ name }) => name), ...modules].map(slug));
  const symbols = new Set((await graph.nodesByName(links.map(({ text }) => text))).map(({ name }) => name));
  const related = new Set(
    (await relationsAt(context, grouping, 'feature'))
      .filter(({ example }) => example)
      .flatMap(({ from, to }) => [`${from}\n${to}`, `${to}\n${from}`]),
  );
  return links.flatMap((anchor): Observation[] => {
    const { text, node } = anchor;
    const place = { ...placeOf(anchor), key: `connects ${slug(text)}` };
    const own = grouping.above(node.id, 'feature');
    const to = own.flatMap(({ connects }) => connects).find(({ name }) => name === text)?.to;
    if (to) {
      const isLinked = own.some(({ id }) => id === to || related.has(`${id}\n${to}`));
      const message = `An anchor connects this to ${text}, but no import or call runs between the two features.`;
      return isLinked ? [] : [{ ...place, severity: 'low', message }];
    }
    if (names.has(slug(text)) || symbols.has(text) || tree.file(text) || tree.folders.has(text)) return [];
    return [
      {
        ...place,
        severity: 'medium',
        message: `An anchor connects this to ${text}, and no feature, module or symbol has that name.`,
      },
    ];
  });
}
