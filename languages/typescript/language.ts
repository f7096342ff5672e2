import type { Language } from '../language.ts';

export const typescript: Language = {
  extensions: {
    '.ts': 'typescript',
    '.tsx': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.js': 'javascript',
    '.jsx': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.vue': 'vue',
    '.svelte': 'svelte',
  },
  bytesPerSecond: 10_000_000,
  loadExtractor: async () => (await import('./extract.ts')).extractTypeScript,
  // A tsconfig can extend a JSON file of any name.
  mayBeManifest: (fileName) => fileName.endsWith('.json') || fileName === 'pnpm-workspace.yaml',
  loadManifestReader: async () => (await import('./manifests.ts')).readManifest,
  loadRules: async () => (await import('./rules.ts')).rules,
  loadConventions: async () => (await import('./conventions.ts')).conventions,
  testHelper: /(?:^|\/)test[_-]?(?:utils|helpers?|setup)\.\w+$|\.(?:config|setup)\.\w+$/i,
  toolingFile: /[.-](?:config|conf)\.[cm]?[jt]s$/i,
  declarationFile: /\.d\.[cm]?ts$/,
  packageManifest: /^package\.json$/,
  frontFiles: ['index.ts', 'index.js', 'src/index.ts', 'src/index.js'],
  ecosystem: 'npm',
  loadPublicationReader: async () => (await import('./publications.ts')).readPublications,
};
