import type { Language } from '../language.ts';

export const go: Language = {
  extensions: { '.go': 'go' },
  bytesPerSecond: 3_000_000,
  loadExtractor: async () => (await import('./extract.ts')).loadGoExtractor(),
  mayBeManifest: (fileName) => fileName === 'go.mod' || fileName === 'go.work',
  loadManifestReader: async () => (await import('./manifests.ts')).readManifest,
  loadRules: async () => (await import('./rules.ts')).rules,
  loadConventions: async () => (await import('./conventions.ts')).conventions,
  findsTestsByName: true,
  testHelper: /(?<!_test)\.go$|(?:^|\/)(?:testdata\/|export_test\.go$)/,
  generatedFile: /(?:\.pb(?:\.\w+)?|[._]gen|[._]generated|(?:^|\/)zz_generated[^/]*)\.go$/,
  toolingFile: /(?:^|\/)magefile\.go$/,
  packageManifest: /^go\.mod$/,
  frontFiles: ['doc.go'],
  parameter: /^(?:(?!chan\b)(?<name>\w+)(?:\s+|$))?(?<rest>\.\.\.)?(?<type>.+)?$/s,
  ecosystem: 'go',
  loadPublicationReader: async () => (await import('./publications.ts')).readPublications,
};
