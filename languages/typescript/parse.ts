import { parseSync, rawTransferSupported, type ParseResult, type ParserOptions, type Statement } from 'oxc-parser';

export type Dialect = 'ts' | 'tsx' | 'jsx';

/** What else a file may be when it has errors: a declaration file, or CommonJS that returns from its top level. */
const SECOND_TRIES: Readonly<Record<Dialect, ParserOptions | undefined>> = {
  ts: { lang: 'dts' },
  tsx: undefined,
  jsx: { sourceType: 'commonjs' },
};

// One shape of tree for every dialect keeps the walk fast.
const COMMON: ParserOptions = { astType: 'ts', sourceType: 'unambiguous', rawTransfer: rawTransferSupported() };

export function parseFile(text: string, dialect: Dialect): ParseResult {
  // Parentheses matter only as JSDoc casts.
  const options = { ...COMMON, lang: dialect, preserveParens: dialect === 'jsx' && text.includes('*/ (') };
  const first = parseSync('file', text, options);
  if (!first.errors.length || !SECOND_TRIES[dialect]) return first;
  const second = parseSync('file', text, { ...options, ...SECOND_TRIES[dialect] });
  return second.errors.length ? first : second;
}

/** One TypeScript statement, or nothing if it cannot be parsed. */
export function parseFragment(text: string): Statement | undefined {
  return parseSync('fragment', text, { ...COMMON, lang: 'ts', preserveParens: false }).program.body[0];
}
