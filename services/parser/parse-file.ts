import { posix } from 'node:path';
import { isTooDeep, messageOf } from '../../contracts/errors.ts';
import type { Extraction, ParseJob, ParseResult } from '../../contracts/parsing.ts';
import { INDEXER_VERSION } from '../../contracts/version.ts';
import { readDocument } from '../../languages/contacts/documents.ts';
import type { Extractor, LanguageTraits } from '../../languages/language.ts';
import { addAnchors, mayHaveAnchors } from '../../languages/marks/anchors.ts';
import { addRisks } from '../../languages/marks/risks.ts';
import { secretsIn } from '../../languages/marks/secrets.ts';
import { textComments } from '../../languages/marks/text-comments.ts';
import { extensionOf, languageOf, LANGUAGES, outlinedLanguageFor } from '../../languages/registry.ts';
import { searchDocuments } from '../../languages/search/documents.ts';
import { decode } from './decode.ts';
import { markdownSummary } from './markdown.ts';
import { maskSecrets } from '../../languages/secrets.ts';

const TOO_DEEP = 'nested too deeply to parse';
const MARKDOWN = new Set(['.md', '.mdx', '.markdown']);
const MINIFIABLE = new Set(['.js', '.mjs', '.cjs', '.css']);

const extractors = new Map<LanguageTraits, Promise<Extractor>>();

/** Whatever is wrong with the file ends up in the result. It throws only when a parser cannot be loaded. */
export async function parseFile({ path, bytes }: ParseJob, textOnlyBecause?: string): Promise<ParseResult> {
  const fileName = posix.basename(path);
  const decoded = await decode(bytes, fileName);
  if ('skipped' in decoded) return decoded;
  if (MINIFIABLE.has(extensionOf(fileName)) && isMinified(decoded.text)) return { skipped: 'minified output' };

  const text = maskSecrets(decoded.text, fileName);
  const extraction = textOnlyBecause ? textOnly(textOnlyBecause) : await extract(text, fileName);
  if (text !== decoded.text) addRisks(extraction, secretsIn(decoded.text, text));
  const { manifest, problem: manifestProblem } = textOnlyBecause ? {} : await readManifest(text, fileName);
  return {
    ...extraction,
    problem: [decoded.problem, extraction.problem ?? manifestProblem].filter(Boolean).join('; ') || undefined,
    text,
    lineCount: countLines(text),
    manifest,
    version: INDEXER_VERSION,
    search: searchDocuments(text, extraction.symbols),
  };
}

async function extract(text: string, fileName: string): Promise<Extraction> {
  const language = languageOf(fileName) ?? outlinedLanguageFor(fileName, text);
  if (!language) return extractText(text, fileName);
  if (!extractors.has(language)) extractors.set(language, language.loadExtractor());
  const extractor = await extractors.get(language)!;
  try {
    return await extractor(text, fileName);
  } catch (error) {
    // A WebAssembly parser that has trapped is in no state to read the next file.
    if (error instanceof Error && error.name === 'RuntimeError') process.exit(1);
    return textOnly(isTooDeep(error) ? TOO_DEEP : `the parser failed on it (${firstLine(error)})`);
  }
}

async function extractText(text: string, fileName: string): Promise<Extraction> {
  const extraction: Extraction = {
    symbols: [],
    doc: MARKDOWN.has(extensionOf(fileName)) ? markdownSummary(text) : undefined,
  };
  if (mayHaveAnchors(text)) addAnchors(extraction, text, textComments(text, fileName));
  try {
    extraction.facts = await readDocument(text, fileName);
  } catch (error) {
    extraction.problem = firstLine(error);
  }
  return extraction;
}

function textOnly(reason: string): Extraction {
  return { symbols: [], problem: `${reason}; indexed as text only` };
}

async function readManifest(text: string, fileName: string): Promise<{ manifest?: string; problem?: string }> {
  const read = await LANGUAGES.find((language) => language.mayBeManifest(fileName))?.loadManifestReader();
  try {
    return { manifest: JSON.stringify(read?.(text, fileName)) };
  } catch (error) {
    return { problem: firstLine(error) };
  }
}

/** Mostly very long lines that are dense with statements. A long line of data in ordinary code is not that. */
function isMinified(text: string): boolean {
  if (text.length < 100 * countLines(text)) return false;
  const packed = text
    .split('\n')
    .filter((line) => line.length > 500)
    .join('');
  const statements = packed.match(/[;}][a-z.#]/gi)?.length ?? 0;
  return packed.length > Math.max(2000, text.length * 0.8) && statements * 500 > packed.length;
}

function countLines(text: string): number {
  let count = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < text.length - 1; end = text.indexOf('\n', end + 1)) count++;
  return count;
}

function firstLine(error: unknown): string {
  return isTooDeep(error) ? TOO_DEEP : messageOf(error).split('\n', 1)[0]!;
}
