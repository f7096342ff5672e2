import { type GraphNode, qualifiedNameOfId } from '../../contracts/graph.ts';
import { type Frame, LAYOUT_FOLDERS, type Place, type TraceReader } from '../../languages/traces/model.ts';
import type { Context } from '../answers/context.ts';
import { distinct, groupBy } from '../collections.ts';
import { innermostAt, symbolsIn } from '../nodes.ts';
import { fileNameOf, type FileTree, folderOf, ROOT } from '../tree.ts';

/** For each frame and repository, only the files whose paths fit best are read. */
const MAX_FILES = 12;
/** Any repository may be deployed to these, so they do not point to one of that name. */
const DEPLOY_FOLDERS = new Set('app apps code server service srv task web workspace www'.split(' '));
const POINTS = { wholePath: 2, repositoryName: 3, package: 3, function: 3, class: 2, source: 3 };

export interface PlacedFrame extends Frame {
  place: Place;
}

/** A file that a frame may be in, with the evidence for it. */
export interface Fit {
  /** The function, or else the file. */
  node: GraphNode;
  /** Absent when the frame's line cannot be told in today's source. */
  line?: number;
  /** The root of the package that holds the file. */
  unit: string;
  /** Line numbers earn none, since they shift with every edit. */
  points: number;
  /** More than its path speaks for it. */
  isConfirmed: boolean;
  /** The path and the contents agree, and nothing speaks against it. */
  isCertain: boolean;
  reasons: string[];
}

interface PathFit {
  path: string;
  unit: string;
  /** How many names the paths share at their ends. */
  shared: number;
  /** They share all of the file's path within its package. */
  isWhole: boolean;
}

/** The names of the files and functions that these frames could be in. */
export function namesIn(reader: TraceReader, frames: readonly PlacedFrame[]): string[] {
  return distinct(
    frames.flatMap((frame) => [...fileNamesOf(reader, frame), ...(ownNameOf(frame) ? [ownNameOf(frame)!] : [])]),
  );
}

/** For each frame, the files of one repository that fit it. */
export async function fitsOf(context: Context, reader: TraceReader, frames: readonly PlacedFrame[]): Promise<Fit[][]> {
  const { graph, tree } = context;
  const named = groupBy(await graph.nodesByName(namesIn(reader, frames)), ({ name }) => name);
  const pathFits = frames.map((frame) => {
    const files = fileNamesOf(reader, frame)
      .flatMap((name) => named.get(name) ?? [])
      .filter(({ type }) => type === 'File');
    // A bundle has lost the names of its files, and a file may have been renamed since the deploy.
    const definitions = frame.place.isBuilt || frame.source ? (named.get(ownNameOf(frame) ?? '') ?? []) : [];
    return distinct(
      [...files, ...definitions.filter(({ path }) => reader.sourceFile.test(path))].map(({ path }) => path),
    )
      .sort()
      .flatMap((path) => pathFitOf(tree, reader, frame, path) ?? [])
      .sort((a, b) => Number(b.isWhole) - Number(a.isWhole) || b.shared - a.shared)
      .slice(0, MAX_FILES);
  });
  const paths = distinct(pathFits.flat().map(({ path }) => path));
  if (paths.length === 0) return frames.map(() => []);
  const [symbols, sources, files] = await Promise.all([
    symbolsIn(graph, paths),
    graph.sources(paths),
    graph.nodesById(paths),
  ]);
  const symbolsByPath = groupBy(symbols, ({ path }) => path);
  const contents = new Map(
    files.map((file) => [
      file.path,
      { file, symbols: symbolsByPath.get(file.path) ?? [], lines: sources.get(file.path)?.split('\n') },
    ]),
  );
  return frames.map((frame, place) =>
    pathFits[place]!.flatMap((fit) => judge(context, frame, fit, contents.get(fit.path)!) ?? []),
  );
}

function pathFitOf(tree: FileTree, reader: TraceReader, frame: PlacedFrame, path: string): PathFit | undefined {
  const { kind, names, packageName } = frame.place;
  const manifestsIn = (folder: string): (string | undefined)[] =>
    reader.manifests
      .flatMap((name) => tree.file(folder === ROOT ? name : `${folder}/${name}`) ?? [])
      .map(({ manifest }) => manifest);
  let unit = folderOf(path);
  while (unit !== ROOT && manifestsIn(unit).length === 0) unit = folderOf(unit);

  const telling = (folders: readonly string[]): string[] => folders.filter((name) => !LAYOUT_FOLDERS.has(name));
  const [theirs, ours] = [telling(names.slice(0, -1)), telling(path.split('/').slice(0, -1))];
  let shared = Number(fileNamesOf(reader, frame).includes(fileNameOf(path)));
  while (shared > 0 && shared <= ours.length && ours.at(-shared) === theirs.at(-shared)) shared++;
  const isWhole = shared > ours.length - (unit === ROOT ? 0 : telling(unit.split('/')).length);

  if (kind === 'dependency') {
    const manifests = manifestsIn(unit);
    const publishes = packageName
      ? manifests.some((manifest) => manifest && nameIn(manifest) === packageName)
      : manifests.length > 0 && isWhole && shared > theirs.length;
    if (!publishes) return undefined;
  }
  return { path, unit, shared, isWhole };
}

/** Go calls what it publishes a module. */
function nameIn(manifest: string): string | undefined {
  const { name, module } = JSON.parse(manifest) as { name?: string; module?: string };
  return name ?? module;
}

function judge(
  { repository, rootName }: Context,
  frame: PlacedFrame,
  { path, unit, shared, isWhole }: PathFit,
  { file, symbols, lines }: { file: GraphNode; symbols: GraphNode[]; lines?: string[] },
): Fit | undefined {
  const { place, source } = frame;
  const name = ownNameOf(frame);
  const callables = symbols.filter(({ type }) => type !== 'Interface' && type !== 'Type');
  const namesakes = callables.filter((symbol) => symbol.name === name);
  const qualified = namesakes.filter(
    ({ id }) => frame.function!.includes('.') && `.${qualifiedNameOfId(id)}`.endsWith(`.${frame.function}`),
  );
  const named = qualified.length > 0 ? qualified : namesakes;

  const quotes =
    source === undefined ? [] : (lines ?? []).flatMap((text, index) => (text.trim() === source ? index + 1 : []));
  const [quote] = quotes
    .filter((line) => named.length === 0 || innermostAt(named, line))
    .sort((a, b) => Math.abs(a - frame.line) - Math.abs(b - frame.line));
  const isSameFile = shared > 0 && place.names.at(-1) === fileNameOf(path);
  const isConfirmed = named.length > 0 || quote !== undefined;
  if (shared === 0 ? named.length === 0 || (!place.isBuilt && quote === undefined) : !isWhole && !isConfirmed)
    return undefined;

  const isQuoteGone = source !== undefined && lines !== undefined && quote === undefined;
  const isLineUsable =
    isSameFile && !isQuoteGone && frame.line <= file.end && (named.length === 0 || innermostAt(named, frame.line));
  const line = quote ?? (isLineUsable ? frame.line : undefined);
  const functions = callables.filter(({ type }) => type === 'Function' || type === 'Method');
  const around = line === undefined ? undefined : (innermostAt(named, line) ?? innermostAt(functions, line));
  const node = around ?? (named.length === 1 ? named[0]! : file);

  const isNamedInPath =
    place.kind === 'own' &&
    [rootName, repository.name].some(
      (each) =>
        place.names.includes(each) &&
        !DEPLOY_FOLDERS.has(each) &&
        !LAYOUT_FOLDERS.has(each) &&
        !path.split('/').includes(each),
    );
  const evidence: [holds: boolean, points: number, reason: string][] = [
    [place.kind === 'dependency', POINTS.package, `the repository publishes ${place.packageName ?? place.names[0]}`],
    [isNamedInPath, POINTS.repositoryName, "the frame's path names the repository"],
    [
      isWhole,
      shared + POINTS.wholePath,
      isSameFile ? 'the path matches' : 'the path matches, as the source of compiled code',
    ],
    [!isWhole && shared > 0, shared, 'only the end of the path matches'],
    [
      shared === 0,
      0,
      `the file has another name, so it was ${place.isBuilt ? 'bundled' : 'renamed'} or is another file`,
    ],
    [
      named.length > 0,
      POINTS.function + (qualified.length > 0 ? POINTS.class : 0),
      `it defines ${qualified.length > 0 ? frame.function : name}`,
    ],
    [name !== undefined && named.length === 0, 0, `it defines no ${name}`],
    [
      quote !== undefined,
      POINTS.source,
      quote === frame.line ? 'the quoted line is there' : `the quoted line has moved from ${frame.line} to ${quote}`,
    ],
    [isQuoteGone, 0, 'the quoted line is no longer there'],
    [
      line === undefined && !isQuoteGone,
      0,
      isSameFile
        ? `line ${frame.line} no longer fits, so the file has changed`
        : `line ${frame.line} is not a line of the source`,
    ],
    [node === file && named.length > 1, 0, `${named.length} definitions have that name`],
  ];
  const held = evidence.filter(([holds]) => holds);
  return {
    node,
    line,
    unit,
    points: held.reduce((sum, [, points]) => sum + points, 0),
    isConfirmed,
    isCertain: isConfirmed && isWhole && !isQuoteGone,
    reasons: held.map(([, , reason]) => reason),
  };
}

function fileNamesOf(reader: TraceReader, { place }: PlacedFrame): string[] {
  return place.names.length > 0 ? reader.sourceNames(place.names.at(-1)!) : [];
}

function ownNameOf({ function: name, place }: PlacedFrame): string | undefined {
  return place.kind === 'runtime' ? undefined : name?.split('.').at(-1);
}
