import { counted } from '../../../../contracts/operations/answer.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { FileText } from '../../../../graph/change/file-text.ts';
import { changedLinesOf, type Patch } from '../../../../graph/change/patches.ts';
import { inEach } from '../../../../graph/organisation/members.ts';
import { roleOf } from '../../alignment/roles.ts';
import type { Draft, Outcome, Subject } from '../subject.ts';
import { othersOf } from './breakage.ts';
import { placeOfRemoved } from './causes.ts';

const MOST_STRINGS = 50;
const MOST_FILES = 200;

/** Words joined as in a name that two programs agree on: `order.paid`, `/v1/stock`, `X-Tenant-Id`, `retryCount`. */
const LITERAL = /(["'`])(?=[^"'`\s]*(?:[A-Za-z\d][._:/-][A-Za-z]|[a-z][A-Z]))(\/?[A-Za-z][\w.:/-]{5,119})\1/g;
const IMPORT = /^\s*(?:import|from|use|using|#\s*include)\b|\b(?:from|require(?:_relative)?|import)\s*\(?\s*["'`]/;
/** Everybody uses these, and nobody has them from this repository. */
const COMMON = new RegExp(
  [
    /^(?:application|text|image|audio|video|multipart|font)\//,
    /^(?:content|accept|cache|access-control|user|set|if|last|transfer|www|x-forwarded|x-requested|aria|data|no|utf|iso)-/,
    /^(?:https?|node|file):|^\/(?:dev|tmp|usr|etc|var|bin)\/|^[a-z]{2}[-_][a-z]{2}$|^(?:yyyy|hh)\W/,
    /\.(?:[cm]?[jt]sx?|py|go|rs|java|json|ya?ml|toml|md|txt|html|css|png|svg|com|org|io|net)$/,
    /^(?:NODE_ENV|\w+Error|\w+Exception)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

interface Place {
  path: string;
  line: number;
}

/** Finds the ties that no edge shows, by their text alone. `known` are the places that are reported already. */
export async function stringsLeftBehind(subject: Subject, known: readonly Draft[]): Promise<Outcome> {
  const { others, gap } = await othersOf(subject);
  if (others.length === 0) return { remarks: [], gap };
  const deleted = [...deletedBy(subject)];
  const gone: typeof deleted = [];
  let looked = 0;
  for (; looked < deleted.length && gone.length < MOST_STRINGS; looked++)
    if ((await placesOf(subject.comparison.after, deleted[looked]![0])).length === 0) gone.push(deleted[looked]!);

  const found = await inEach(subject.context.call, gone.length > 0 ? others : [], async (other) => {
    const repository = other.repository.name;
    const drafts: Draft[] = [];
    for (const [text, cause] of gone) {
      const [first, ...rest] = (await placesOf(other, text)).filter(
        ({ path, line }) =>
          !known.some((each) => each.repository === repository && each.path === path && each.line === line),
      );
      if (!first) continue;
      const more = rest.length > 0 ? `, here and in ${counted(rest.length, 'more place')}` : '';
      const message = `It still uses "${text}"${more}. The change deletes the last use of that string, at ${cause.path}:${cause.line} of the base. Only the text matches.`;
      drafts.push({
        kind: 'deleted-string',
        severity: 'medium',
        repository,
        ...first,
        message,
        cause: placeOfRemoved(cause.patch, cause.line),
      });
    }
    return drafts;
  });
  const cut = looked < deleted.length ? `only the first ${MOST_STRINGS} deleted strings were looked for` : undefined;
  return { remarks: found.flatMap(({ result }) => result), gap: cut ?? gap };
}

function deletedBy({ comparison, isProduct }: Subject): Map<string, Place & { patch: Patch }> {
  const deleted = new Map<string, Place & { patch: Patch }>();
  for (const { patch, before } of comparison.files) {
    const path = patch.from;
    if (path === undefined || before === undefined || !(isProduct(path) || isSettings(path))) continue;
    const removed = new Set(changedLinesOf(patch, 'old'));
    for (const { text, line } of literalsIn(path, before))
      if (removed.has(line) && !COMMON.test(text) && !deleted.has(text)) deleted.set(text, { path, line, patch });
  }
  return deleted;
}

async function placesOf({ graph }: Context, wanted: string): Promise<Place[]> {
  const holding = await graph.filesContaining(wanted, { ignoreCase: false });
  const paths = holding
    .filter((path) => roleOf(path) === 'code')
    .sort()
    .slice(0, MOST_FILES);
  const sources = await graph.sources(paths);
  return paths.flatMap((path) =>
    literalsIn(path, sources.get(path) ?? '').flatMap(({ text, line }) => (text === wanted ? { path, line } : [])),
  );
}

/** Without those in comments and imports. Settings need no quotes. */
function literalsIn(path: string, source: string): { text: string; line: number }[] {
  return new FileText(path, source).code.split('\n').flatMap((written, at) => {
    const code = isSettings(path) ? written.replace(/(?<=[:=-] ?)([^\s"']+)\s*$/, '"$1"') : written;
    return IMPORT.test(code) ? [] : Array.from(code.matchAll(LITERAL), (match) => ({ text: match[2]!, line: at + 1 }));
  });
}

function isSettings(path: string): boolean {
  return /\.(?:ya?ml|toml|ini|properties)$/.test(path) && roleOf(path) === 'code';
}
