import type { OutlinedLanguage } from '../outlined/language.ts';

export const php: OutlinedLanguage = {
  name: 'php',
  extensions: { '.php': 'php' },
  bytesPerSecond: 2_000_000,
  loadExtractor: async () => (await import('./outline.ts')).extractPhp,
  loadImportResolver: async () => (await import('./imports.ts')).resolveImport,
  testFile: /(?:^|\/)[Tt]ests?\/.*Test\.php$/,
  testSupport: /(?:^|\/)Tests\//,
  findsTestsByName: true,
  packageManifest: /^composer\.json$/,
};
