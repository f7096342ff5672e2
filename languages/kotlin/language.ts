import type { OutlinedLanguage } from '../outlined/language.ts';

export const kotlin: OutlinedLanguage = {
  name: 'kotlin',
  extensions: { '.kt': 'kotlin', '.kts': 'kotlin' },
  joins: '.java',
  bytesPerSecond: 1_000_000,
  loadExtractor: async () => (await import('./outline.ts')).extractKotlin,
  loadImportResolver: async () => (await import('./imports.ts')).resolveImport,
  loadConventions: async () => (await import('./conventions.ts')).conventions,
  testFile: /(?:^|\/)src\/(?:test|\w+Test)\/.*(?:Tests?|Spec|IT)\.kt$/,
  testSupport: /(?:^|\/)src\/(?:test|\w+Test|testFixtures)\//,
  findsTestsByName: true,
  toolingFile: /\.gradle\.kts$|(?:^|\/)(?:buildSrc|build-logic)\//,
};
