import type { OutlinedLanguage } from '../outlined/language.ts';

const SHARED = {
  bytesPerSecond: 2_000_000,
  loadImportResolver: async () => (await import('./includes.ts')).resolveInclude,
  loadConventions: async () => (await import('./conventions.ts')).conventions,
  testFile: /(?:_unittests?|_tests|[a-z\d]Tests?)\.c\w*$/,
  testSupport: /(?:^|\/)tests?\/.*\.h\w*$/,
  testHelper: /\.h\w*$|(?:^|\/)(?:test[_-](?:main|helpers?)\.|(?:gtest|gmock|googletest|catch2?|doctest|unity)\/)/,
  generatedFile: /\.(?:pb|tab)\.\w+$|(?:^|\/)lex\.yy\.c$/,
} satisfies Partial<OutlinedLanguage>;

export const c: OutlinedLanguage = {
  ...SHARED,
  name: 'c',
  extensions: { '.c': 'c', '.h': 'c' },
  loadExtractor: async () => (await import('./outline.ts')).extractC,
};

export const cpp: OutlinedLanguage = {
  ...SHARED,
  name: 'cpp',
  extensions: { '.cc': 'cpp', '.cpp': 'cpp', '.cxx': 'cpp', '.hh': 'cpp', '.hpp': 'cpp', '.hxx': 'cpp' },
  // A header is C unless a line of it starts as only C++ can.
  byContent: {
    fileName: /\.h$/i,
    text: /^[ \t]*(?:namespace(?: [\w:]+)?\s*\{|template ?<|(?:enum )?class (?:\w+ ){0,2}\w+\s*[:;{]|using (?:namespace |\w+ =|\w+::)|(?:public|private|protected):|#include <[a-z_]+>)/m,
  },
  joins: '.c',
  loadExtractor: async () => (await import('./outline.ts')).extractCpp,
};
