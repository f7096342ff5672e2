import { posix } from 'node:path';
import type { GraphNode } from '../../contracts/graph.ts';
import { anchorTexts } from '../../contracts/marks.ts';
import { ALL_LANGUAGES } from '../../languages/registry.ts';
import type { Context } from '../answers/context.ts';
import { oneLine, viewOf } from '../answers/views.ts';
import { distinct, groupBy } from '../collections.ts';
import { moduleNameOf } from '../tree.ts';
import { packagesOf } from './packages.ts';

const FRONT_FILES = ALL_LANGUAGES.flatMap(({ frontFiles = [] }) => frontFiles);
const READMES = ['README.md', 'README.rst', 'README', 'README.txt', 'readme.md'];
const NO_PURPOSE =
  /copyright|licen[sc]e|©|spdx|eslint-|^(?:export (?:interface|class|const|type|function|default)|import \{)|^@|^\W|^(?:todo|note|fixme)\b|https?:\/\//i;
const LEAST_WORDS = 3;

/** What the repository itself says that these folders and files are for, where it says so. */
export async function purposesOf(context: Context, paths: readonly string[]): Promise<Map<string, string>> {
  const { graph, tree } = context;
  const present = (folder: string, names: readonly string[]): string[] =>
    names.map((name) => posix.join(folder, name)).filter((path) => tree.file(path));
  const wanted = distinct(paths);
  const codeOf = (path: string): string[] => (tree.file(path) ? [path] : present(path, FRONT_FILES));
  const [packages, nodes, readmes] = await Promise.all([
    packagesOf(context),
    graph.nodesInFiles(wanted.flatMap(codeOf)),
    graph.sources(wanted.flatMap((path) => present(path, READMES))),
  ]);
  const byPath = groupBy(nodes, (node) => node.path);
  return new Map(
    wanted.flatMap((path) => {
      const said = [
        ...packages.filter(({ folder }) => folder === path).map(({ description }) => description),
        ...codeOf(path).flatMap((file) => saidIn(byPath.get(file) ?? [])),
        ...present(path, READMES).map((readme) => openingOf(readmes.get(readme) ?? '')),
      ].find((text) => text && text.split(' ').length >= LEAST_WORDS && !NO_PURPOSE.test(text));
      return said ? [[path, oneLine(said)] as const] : [];
    }),
  );
}

/** A file's own doc, or else that of the symbol that it is named after. */
function saidIn(nodes: readonly GraphNode[]): (string | undefined)[] {
  const file = nodes.find(({ type }) => type === 'File');
  if (!file) return [];
  const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');
  const namesake = nodes.find(({ parent, name }) => parent === file.id && plain(name) === plain(moduleNameOf(file.id)));
  // A docstring may open with the module's name as an underlined title.
  const doc = file.doc?.replace(/^\s*@(?:fileoverview|file|module)\b|^.*\n\s*[~=-]{3,}\s*\n/, '');
  return [
    ...anchorTexts(file.marks, 'summary'),
    viewOf({ ...file, doc }).summary,
    namesake && viewOf(namesake).summary,
  ];
}

/** The first sentence of the first paragraph of prose, past titles, badges and markup. */
function openingOf(readme: string): string | undefined {
  const paragraphs = readme.replace(/```[^]*?```|<!--[^]*?-->/g, '').split(/\n\s*\n/, 12);
  return paragraphs
    .map((paragraph) => paragraph.replace(/^#.*\n|^.*\n[=~-]{3,}\s*\n/, '').trim())
    .filter((paragraph) => /^[*_`]*\p{L}/u.test(paragraph) && /[.!](?:\s|$)/.test(paragraph))
    .map((paragraph) => paragraph.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1').replace(/[*`]|<[^>]*>/g, ''))
    .map((paragraph) => paragraph.replace(/\s+/g, ' ').split(/(?<=\w\w[.!])\s/, 1)[0]!)[0];
}
