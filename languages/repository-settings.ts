import { type Document, isMap, isNode, isSeq, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { isTooDeep, messageOf } from '../contracts/errors.ts';
import { type RepositorySettings, repositorySettingsSchema, SETTINGS_FILE } from '../contracts/repository-settings.ts';

export interface SettingsFile {
  /** A key that has a mistake in it is left out, and the others hold. */
  settings: RepositorySettings;
  /** The most telling comes first. One without a key spoils the whole file. */
  mistakes: { key?: string; message: string }[];
  /** The line of a value, such as `['rules', 2]`, or of the nearest thing around it. */
  lineOf(path: readonly PropertyKey[]): number;
}

const schema = repositorySettingsSchema();

/** The one reader of `codeatlas.yaml`. It brings a large library, so import it only once there is a text to read. */
export function readSettingsFile(text: string): SettingsFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line || 1;
  const lineOf = (path: readonly PropertyKey[]): number => lineAt(offsetOf(document, path));
  const spoiled = (offset: number, cause: string): SettingsFile => {
    const message = `${SETTINGS_FILE}:${lineAt(offset)}: ${cause}${hintFor(cause, text.slice(offset))}`;
    return { settings: {}, mistakes: [{ message }], lineOf };
  };
  const [error] = [...document.errors, ...document.warnings];
  if (error?.code === 'MULTIPLE_DOCS') return spoiled(error.pos[0], 'a second document starts here; remove the "---"');
  if (error) return spoiled(error.pos[0], isTooDeep(error) ? 'it is nested too deeply' : error.message);
  let value: Record<string, unknown>;
  try {
    value = document.toJS();
  } catch (failure) {
    return spoiled(/(?<=^|[\s[,])\*/.exec(text)?.index ?? 0, messageOf(failure));
  }
  const result = schema.safeParse(value);
  if (result.success) return { settings: result.data, mistakes: [], lineOf };

  const mistakes = result.error.issues
    .flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => ({ path: [...issue.path, key], cause: issue.message, isUnknown: true }))
        : { path: issue.path, cause: `${subjectOf(issue)} ${issue.message}`, isUnknown: false },
    )
    // A misspelt key is the cause of the one that is then missing.
    .sort((a, b) => Number(b.isUnknown) - Number(a.isUnknown) || lineOf(a.path) - lineOf(b.path))
    .map(({ path, cause }) => ({ key: path[0]?.toString(), message: `${SETTINGS_FILE}:${lineOf(path)}: ${cause}` }));
  if (mistakes.some(({ key }) => key === undefined)) return { settings: {}, mistakes, lineOf };
  const sound = Object.entries(value).filter(([name]) => mistakes.every(({ key }) => key !== name));
  return { settings: schema.parse(Object.fromEntries(sound)), mistakes, lineOf };
}

function subjectOf({ path }: z.core.$ZodIssue): string {
  const [top] = path;
  if (top === undefined) return 'the file';
  // The keys below these two are the user's own words.
  const key = top === 'ranking' || top === 'services' ? top : path.findLast((step) => typeof step === 'string');
  return typeof path.at(-1) === 'number' ? `an entry of ${String(key)}` : String(key);
}

function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
    node = isSeq(node) ? node.items[step as number] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range![0];
  }
  return offset;
}

function hintFor(cause: string, rest: string): string {
  if (rest.startsWith('```')) return '; remove the Markdown fence';
  if (/^[^\n]*:\u00A0/.test(rest)) return '; the space after the colon is a no-break space';
  if (/^[*!@]/.test(rest)) return `; put quotes around a glob that starts with "${rest[0]}"`;
  return cause.startsWith('Nested mappings') ? '; put quotes around a text that holds ": "' : '';
}
