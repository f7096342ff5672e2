import { createRequire } from 'node:module';
import { type Language, Parser, type Node } from 'web-tree-sitter';
import { CodeatlasError } from '../../contracts/errors.ts';
import { compileGrammar } from './compile-grammar.ts';
import { type Binding, descendantsOf } from './descendants.ts';

const TIME_LIMIT_SECONDS = 20;
/** The lexer asks again whenever it steps back over the start of a piece, and each piece is copied in unit by unit. */
const PIECE_LENGTH = 512;

export interface Grammar {
  readonly language: Language;
  /** The tree lives only while `read` runs. Throws when the parse passes its time limit. */
  parse<Result>(text: string, read: (root: Node) => Result): Result;
  descendantsOf(root: Node, typeIds: readonly number[]): Int32Array;
}

/** The library starts only once in a process, so what that gives is kept with it. */
const library = Parser as typeof Parser & { started?: Promise<Binding> };
const grammars = new Map<string, Promise<Grammar>>();

/** Loads `dist/wasm/tree-sitter-NAME.wasm`, once per thread. */
export function loadGrammar(name: string): Promise<Grammar> {
  let grammar = grammars.get(name);
  if (!grammar) grammars.set(name, (grammar = createGrammar(name)));
  return grammar;
}

async function createGrammar(name: string): Promise<Grammar> {
  const binding = await (library.started ??= startRuntime());
  const language = compileGrammar(wasmPath(`tree-sitter-${name}`));
  const parser = new Parser().setLanguage(language);
  return {
    language,
    descendantsOf: (root, typeIds) => descendantsOf(binding, root, typeIds),
    parse(text, read) {
      const deadline = Date.now() + TIME_LIMIT_SECONDS * 1000;
      const tree = parser.parse((start) => text.slice(start, start + PIECE_LENGTH), null, {
        progressCallback: () => Date.now() > deadline,
      });
      if (!tree) {
        // Or the next parse would resume this one.
        parser.reset();
        throw new CodeatlasError('limit_exceeded', `parsing took more than ${TIME_LIMIT_SECONDS} seconds`);
      }
      try {
        return read(tree.rootNode);
      } finally {
        tree.delete();
      }
    },
  };
}

async function startRuntime(): Promise<Binding> {
  const options = { locateFile: () => wasmPath('web-tree-sitter') };
  await Parser.init(options);
  return options as typeof options & Binding;
}

function wasmPath(name: string): string {
  return createRequire(import.meta.url).resolve(`#dist/wasm/${name}.wasm`);
}
