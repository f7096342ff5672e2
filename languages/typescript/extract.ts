import { isTooDeep } from '../../contracts/errors.ts';
import type { Extraction } from '../../contracts/parsing.ts';
import { Lines } from '../facts/lines.ts';
import { isComponentFile } from './components/blocks.ts';
import { parseFile, type Dialect } from './parse.ts';
import { type Embedding, readProgram } from './read/program.ts';

/** Reads TypeScript or JavaScript, with or without JSX. */
export function extractTypeScript(text: string, fileName: string): Extraction | Promise<Extraction> {
  if (isComponentFile(fileName)) {
    return import('./components/extract.ts').then(({ extractComponent }) =>
      extractComponent(text, fileName, extractScript),
    );
  }
  const dialect: Dialect = /\.[cm]?ts$/i.test(fileName) ? 'ts' : /\.tsx$/i.test(fileName) ? 'tsx' : 'jsx';
  return extractScript(text, dialect);
}

function extractScript(text: string, dialect: Dialect, embedding?: Embedding): Extraction | Promise<Extraction> {
  try {
    const parsed = parseFile(text, dialect);
    const error = parsed.errors.find(({ severity }) => severity === 'Error');
    if (!error) return readProgram(text, parsed, dialect === 'jsx', embedding);
    const problem = `syntax error on line ${new Lines(text).at(error.labels[0]?.start ?? 0)}: ${error.message}`;
    // After an error that it cannot recover from, the parser gives an empty program.
    if (!parsed.program.body.length) return salvage(text, dialect, problem);
    return { ...readProgram(text, parsed, dialect === 'jsx', embedding), problem };
  } catch (error) {
    if (!isTooDeep(error)) throw error;
    return { symbols: [], problem: 'nested too deeply to read' };
  }
}

async function salvage(text: string, dialect: Dialect, problem: string): Promise<Extraction> {
  const { extractOutline } = await import('./fallback.ts');
  return { ...(await extractOutline(text, dialect)), problem };
}
