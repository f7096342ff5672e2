import type { OutlinedLanguage } from '../outlined/language.ts';

export const protobuf: OutlinedLanguage = {
  name: 'protobuf',
  extensions: { '.proto': 'protobuf' },
  bytesPerSecond: 3_000_000,
  loadExtractor: async () => (await import('./outline.ts')).extractProtobuf,
  loadImportResolver: async () => (await import('./imports.ts')).resolveImport,
};
