import { parseDocument, stringify } from 'yaml';
import { CodeatlasError } from '../../contracts/errors.ts';
import {
  ASSET_ID,
  ASSET_KINDS,
  type AssetKind,
  type AssetSummary,
  MAX_ASSET_BYTES,
  MAX_DESCRIPTION,
  MAX_REFERENCES,
  referenceOf,
} from '../../contracts/library.ts';
import { DECEIVING } from '../../contracts/operations/intent/shapes.ts';
import { partsOf } from './content.ts';

const LISTS = ['requires', 'conflicts', 'members'] as const;
const KNOWN_KEYS: string[] = ['name', 'kind', 'description', ...LISTS];
const KEY = /^(["']?)([^\s"'#:-][^\n:]*?)\1[ \t]*:(?=\s|$)/;
const MAX_FRONT_MATTER = 20_000;

export interface ReadAsset {
  /** Its `name` as an id, where that gives one. */
  id?: string;
  summary: AssetSummary;
  /** The keys that mean nothing to the Library. */
  otherKeys: Record<string, unknown>;
}

/** A top-level key, with the lines that belong to it. */
interface Entry {
  key?: string;
  line: number;
  text: string;
}

/** No failure quotes the text, as it may be shown to an agent. */
export function readAsset(text: string): ReadAsset {
  if (Buffer.byteLength(text) > MAX_ASSET_BYTES)
    throw new CodeatlasError('invalid_input', `it is larger than ${MAX_ASSET_BYTES / 1000} KB`);
  const hiddenAt = text.search(DECEIVING);
  if (hiddenAt >= 0) {
    const code = text.codePointAt(hiddenAt)!.toString(16).toUpperCase().padStart(4, '0');
    const line = text.slice(0, hiddenAt).split('\n').length;
    throw new CodeatlasError('invalid_input', `line ${line}: a control character, or one that hides text (U+${code})`);
  }
  const { frontMatter, body } = partsOf(text);
  if (frontMatter === undefined) {
    throw new CodeatlasError(
      'invalid_input',
      /^---[ \t]*\n/.test(text)
        ? 'its front matter has no closing ---'
        : 'it does not start with front matter: a line of ---, then name and description, then --- again',
    );
  }
  if (frontMatter.length > MAX_FRONT_MATTER)
    throw new CodeatlasError('invalid_input', `its front matter is over ${MAX_FRONT_MATTER} characters`);

  const values = valuesIn(frontMatter);
  const otherKeys = new Map([...values].filter(([key]) => !KNOWN_KEYS.includes(key)));
  const kind = textIn(values, 'kind')?.toLowerCase() ?? 'skill';
  if (!ASSET_KINDS.includes(kind as AssetKind))
    throw new CodeatlasError('invalid_input', `kind must be one of ${ASSET_KINDS.join(', ')}`);
  const description = textIn(values, 'description');
  if (!description) throw new CodeatlasError('invalid_input', 'its front matter has no description');
  if (description.length > MAX_DESCRIPTION)
    throw new CodeatlasError('invalid_input', `its description is over ${MAX_DESCRIPTION} characters`);

  const [requires, conflicts, members] = LISTS.map((key) => {
    const references = referencesIn(values.get(key));
    if (references && (key !== 'members' || kind === 'profile' || references.length === 0)) return references;
    // An ordinary skill file may use these words in another sense.
    if (values.has('kind'))
      throw new CodeatlasError(
        'invalid_input',
        references ? 'only a profile has members' : `${key} must list up to ${MAX_REFERENCES} ids of assets`,
      );
    otherKeys.set(key, values.get(key));
    return [];
  }) as [string[], string[], string[]];
  if (kind === 'profile' && (members.length === 0 || members.some((each) => !referenceOf(each)!.version)))
    throw new CodeatlasError('invalid_input', 'a profile needs members, each pinned as id@version');
  if (kind !== 'profile' && !body) throw new CodeatlasError('invalid_input', 'it has no text below its front matter');

  return {
    id: idFrom(textIn(values, 'name') ?? ''),
    summary: { kind: kind as AssetKind, description, requires, conflicts, members },
    otherKeys: Object.fromEntries(otherKeys),
  };
}

/** The text with these keys set, and all others as they were written. An empty list removes its key. */
export function withKeys(text: string, keys: Record<string, string | string[] | undefined>, newBody?: string): string {
  const { frontMatter = '', body } = partsOf(text);
  const given = Object.entries(keys).filter(([, value]) => value !== undefined);
  const kept = entriesIn(frontMatter).filter(({ key }) => !given.some(([name]) => name === key));
  const set = stringify(Object.fromEntries(given.filter(([, value]) => value!.length > 0)), { lineWidth: 0 });
  return `---\n${set}${kept.map((entry) => entry.text).join('')}---\n\n${newBody ?? body}\n`;
}

export function idFrom(name: string): string | undefined {
  const id = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^\p{L}\d._]+/gu, '-')
    .replace(/^[._-]+|[._-]+$/g, '');
  return ASSET_ID.test(id) ? id : undefined;
}

/** Skill files often hold what YAML forbids, such as a colon in a description. That costs one value its structure. */
function valuesIn(frontMatter: string): Map<string, unknown> {
  const whole = yamlOf(frontMatter);
  if (whole) return new Map(Object.entries(whole));
  const values = new Map<string, unknown>();
  for (const { key, line, text } of entriesIn(frontMatter)) {
    if (key === undefined) {
      if (/^\s*[^\s#]/m.test(text)) throw new CodeatlasError('invalid_input', `line ${line}: expected key: value`);
      continue;
    }
    if (values.has(key)) throw new CodeatlasError('invalid_input', `line ${line}: this key is there twice`);
    const written = text.replace(KEY, '').trim();
    const value = yamlOf(text)?.[key];
    if (value === undefined && isUnclosed(written))
      throw new CodeatlasError('invalid_input', `line ${line}: a quote or bracket is never closed`);
    values.set(key, value ?? written.replace(/^[|>][+-]?\s*\n/, '').replace(/^(["'])([^]*)\1$/, '$2'));
  }
  return values;
}

/** Every scalar stays text, so that `1.10` and `no` are what was written. */
function yamlOf(text: string): Record<string, unknown> | undefined {
  try {
    const document = parseDocument(text, { schema: 'failsafe', logLevel: 'error' });
    const value: unknown = document.errors.length === 0 ? document.toJS() : undefined;
    // An alias can make a value hold itself, which no answer could carry.
    return value && typeof value === 'object' && !Array.isArray(value) ? JSON.parse(JSON.stringify(value)) : undefined;
  } catch {
    return undefined;
  }
}

function entriesIn(frontMatter: string): Entry[] {
  const entries: Entry[] = [];
  for (const [index, text] of (frontMatter.match(/[^\n]*\n/g) ?? []).entries()) {
    const key = KEY.exec(text)?.[2];
    // The first line of the file is the opening mark.
    if (key !== undefined || entries.length === 0) entries.push({ key, line: index + 2, text });
    else entries.at(-1)!.text += text;
  }
  return entries;
}

function isUnclosed(value: string): boolean {
  const closing = { '"': '"', "'": "'", '[': ']', '{': '}' }[value[0] ?? ''];
  return closing !== undefined && !value.includes(closing, 1);
}

function textIn(values: Map<string, unknown>, key: string): string | undefined {
  const value = values.get(key) ?? '';
  if (typeof value !== 'string') throw new CodeatlasError('invalid_input', `${key} must be text; put it in quotes`);
  // YAML's escapes can spell what the file may not hold.
  const text = value.replace(/\s+/g, ' ').trim();
  if (DECEIVING.test(text))
    throw new CodeatlasError('invalid_input', `${key} holds a control character, or one that hides text`);
  return text || undefined;
}

function referencesIn(value: unknown): string[] | undefined {
  const items: unknown = typeof value === 'string' ? value.split(',').filter((each) => each.trim()) : (value ?? []);
  if (!Array.isArray(items) || items.length > MAX_REFERENCES) return undefined;
  const references = items.map((each) => (typeof each === 'string' ? each.trim() : ''));
  return references.every(referenceOf) ? [...new Set(references)] : undefined;
}
