import type { Language } from '../language.ts';

export const python: Language = {
  extensions: { '.py': 'python', '.pyi': 'python', '.pyw': 'python' },
  bytesPerSecond: 2_500_000,
  loadExtractor: async () => (await import('./extract.ts')).loadPythonExtractor(),
  mayBeManifest: (fileName) => fileName === 'pyproject.toml' || fileName === 'setup.cfg' || fileName === 'setup.py',
  loadManifestReader: async () => (await import('./manifests.ts')).readManifest,
  loadRules: async () => (await import('./rules.ts')).rules,
  loadConventions: async () => (await import('./conventions.ts')).conventions,
  testSupport: /(?:^|\/)conftest\.py$/,
  findsTestsByName: true,
  hasTestLibraries: true,
  toolingFile: /(?:^|\/)noxfile\.py$/,
  declarationFile: /\.pyi$/,
  packageManifest: /^(?:pyproject\.toml|setup\.(?:py|cfg))$/,
  frontFiles: ['__init__.py'],
  ecosystem: 'python',
  loadPublicationReader: async () => (await import('./publications.ts')).readPublications,
};
