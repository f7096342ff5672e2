import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { parse, registerDynamicLanguage, type SgNode } from '@ast-grep/napi';
import { messageOf } from '../../../contracts/errors.ts';
import type { Grammar, MatchJob, MatchResult, Span } from '../../../contracts/structure.ts';

export type StructureRequest = MatchJob | { grammar: Grammar; pattern: string };

const NAMES = { typescript: 'TypeScript', tsx: 'Tsx', javascript: 'JavaScript', python: 'python' };
/** Python has no `$` in names, so ast-grep parses a pattern with this letter in its place. */
const PYTHON_DOLLAR = 'µ';
const SYNTAX_ERROR = { rule: { kind: 'ERROR' } };
/** What the parser made up to get past an error has no text. */
const MISSING = { rule: { regex: '^$' } };

const machine = `${process.platform}-${process.arch}`;
const dist = dirname(createRequire(import.meta.url).resolve('#dist/structure-worker.js'));
const libraryPath = join(dist, 'grammars', `python-${machine}.so`);
const hasPython = existsSync(libraryPath);
if (hasPython) {
  registerDynamicLanguage({
    python: { libraryPath, extensions: ['py'], languageSymbol: 'tree_sitter_python', expandoChar: PYTHON_DOLLAR },
  });
}

process.on('message', (request: StructureRequest) => {
  process.send!({ results: 'text' in request ? match(request) : faultOf(request.grammar, request.pattern) });
});
process.on('disconnect', () => process.exit());

/** ast-grep takes a broken pattern and finds nothing, which would read as a clean result. */
function faultOf(grammar: Grammar, pattern: string): string {
  if (grammar === 'python' && !hasPython) return `ast-grep has no Python grammar for ${machine}`;
  const code = grammar === 'python' ? pattern.replace(/\$+(?=[A-Z_])|\$\$\$/g, PYTHON_DOLLAR) : pattern;
  const root = parse(NAMES[grammar], code).root();
  const error = root.find(SYNTAX_ERROR) ?? root.find(MISSING);
  if (error) return 'it is not a whole expression, statement or declaration';
  try {
    root.find(pattern);
    return '';
  } catch (failure) {
    const message = messageOf(failure);
    return message.startsWith('Multiple') ? 'it is more than one statement' : message.split('\n', 1)[0]!;
  }
}

function match({ grammar, text, pattern }: MatchJob): MatchResult {
  const root = parse(NAMES[grammar], text).root();
  return {
    matches: root.findAll(pattern).map(spanOf),
    unread: root.findAll(SYNTAX_ERROR).map(spanOf),
  };
}

function spanOf(node: SgNode): Span {
  const { start, end } = node.range();
  return [start.index, end.index, start.line + 1, end.line + 1];
}
