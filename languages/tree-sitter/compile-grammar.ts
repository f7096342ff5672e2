import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Language } from 'web-tree-sitter';

const TIERING_FLAGS = ['wasm-tier-up', 'wasm-dynamic-tiering', 'wasm-lazy-compilation'];

declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

/** Without V8's optimiser. A lexer is one huge function, which gains little from it and costs it up to a second. */
export function compileGrammar(path: string): Language {
  for (const flag of TIERING_FLAGS) setFlagsFromString(`--no-${flag}`);
  try {
    return Language.loadSync(new WebAssembly.Module(readFileSync(path)));
  } finally {
    for (const flag of TIERING_FLAGS) setFlagsFromString(`--${flag}`);
  }
}
