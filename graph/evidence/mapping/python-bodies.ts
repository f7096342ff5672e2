import type { Node } from 'web-tree-sitter';
import { loadGrammar } from '../../../languages/tree-sitter/runtime.ts';
import type { FileCode } from '../fingerprints.ts';
import type { BodyHits } from './hits.ts';

/**
 * What a hit on a line shows.
 * - `sure`: the body ran.
 * - `shared`: it or a lambda or generator that it made ran, and that may have been made on import.
 * - `header`: the body shares the line of its `def`, so either it ran or the file was imported.
 */
interface Meaning {
  id?: string;
  kind: 'sure' | 'shared' | 'header' | 'none';
}

export interface PythonBodies {
  /** `loadingLines` ran outside any test. */
  hitBy(lines: readonly number[], loadingLines: ReadonlySet<number>): BodyHits;
  /** Decorators and default values are there, and run where the function is defined. */
  isInBody(id: string, line: number): boolean;
}

export async function pythonBodies({ text, functions }: FileCode): Promise<PythonBodies> {
  const meanings = new Map<number, Meaning>();
  const mark = (from: number, to: number, meaning: Meaning): void => {
    for (let line = from; line <= to; line++) meanings.set(line, meaning);
  };
  (await loadGrammar('python')).parse(text, (root) => {
    // The outer come first, so the inner take their lines back.
    for (const node of root.descendantsOfType(['function_definition', 'lambda', 'generator_expression'])) {
      const [first, last] = [lineOf(node), node.endPosition.row + 1];
      const around = meanings.get(first);
      if (node.type !== 'function_definition') {
        if (around?.kind === 'sure') mark(first, last, { id: around.id, kind: 'shared' });
        else if (!around) mark(first, last, { kind: 'none' });
        continue;
      }
      const name = node.childForFieldName('name')?.text;
      const id = functions.findLast((each) => each.name === name && each.start <= first && first <= each.end)?.id;
      const headerEnd = lineOf(node.children.findLast(({ type }) => type === ':') ?? node);
      const statements = node.childForFieldName('body')?.namedChildren.filter(({ type }) => type !== 'comment') ?? [];
      if (statements.length === 0 || isStub(statements)) mark(headerEnd + 1, last, { kind: 'none' });
      else if (lineOf(statements[0]!) > headerEnd) mark(headerEnd + 1, last, { id, kind: 'sure' });
      // Defining it within a function hits the same line as calling it.
      else mark(headerEnd, last, around ? { kind: 'none' } : { id, kind: 'header' });
    }
  });
  const all = [...new Set(meanings.values())];

  return {
    hitBy(lines, loadingLines) {
      const hit = lines.map((line) => ({ line, meaning: meanings.get(line) }));
      const wasImported =
        hit.some(({ meaning }) => !meaning) ||
        // The file may hold nothing but functions of one line.
        hit.some(({ line, meaning }) => meaning?.kind === 'header' && !loadingLines.has(line));
      const madeOnImport = new Set([...loadingLines].map((line) => meanings.get(line)?.id));
      const tells = ({ id, kind }: Meaning): boolean =>
        kind === 'sure' || (kind === 'shared' && !madeOnImport.has(id)) || (kind === 'header' && !wasImported);
      const idsOf = (some: (Meaning | undefined)[]): string[] => [
        ...new Set(some.flatMap((meaning) => (meaning?.id && tells(meaning) ? meaning.id : []))),
      ];
      return { ran: idsOf(hit.map(({ meaning }) => meaning)), measurable: idsOf(all), wasImported };
    },
    isInBody: (id, line) => meanings.get(line)?.id === id,
  };
}

/** A docstring alone leaves no line to hit. */
function isStub(statements: readonly Node[]): boolean {
  return (
    statements.length === 1 &&
    statements[0]!.firstNamedChild?.type === 'string' &&
    statements[0]!.type === 'expression_statement'
  );
}

function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}
