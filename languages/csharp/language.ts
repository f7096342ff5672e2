import type { Language } from '../language.ts';

const BUILD_FILE = /\.csproj$|^Directory\.Build\.props$/;

export const csharp: Language = {
  // Project files have facts too, since they may hold global usings.
  extensions: { '.cs': 'csharp', '.csproj': 'msbuild', '.props': 'msbuild' },
  bytesPerSecond: 2_000_000,
  loadExtractor: async () => (await import('./extract.ts')).loadCsharpExtractor(),
  mayBeManifest: (fileName) => BUILD_FILE.test(fileName),
  loadManifestReader: async () => (await import('./manifests.ts')).readManifest,
  loadRules: async () => (await import('./rules.ts')).rules,
  loadConventions: async () => (await import('./conventions.ts')).conventions,
  testFile:
    /(?:^|\/)(?:tests?|specs?|[^/]*(?:Tests?|Specs?))\/(?:.*\/)?[^/]*(?:Tests?|Specs?|Facts|Fixture|Should)(?:\.\w+)?\.cs$/,
  testSupport: /(?:^|\/)(?:[^/]*\.)?(?:\w*Tests|Test|Specs)(?:\.[^/]*)?\//,
  findsTestsByName: true,
  generatedFile: /\.(?:g|g\.i|generated|[Dd]esigner)\.cs$|ModelSnapshot\.cs$/,
  toolingFile: /\.(?:csproj|props)$|(?:^|\/)[^/]*\.Benchmarks?\//,
  packageManifest: /\.csproj$/,
  parameter:
    /^(?:\[.*?\]\s*)*(?:(?<receiver>this)\s+|(?<rest>params)\s+|(?:ref|out|in|scoped|readonly)\s+)*(?<type>[^=]+?)\s*(?<![\w@])@?(?<name>\w+)\s*(?<optional>=.*)?$/s,
  hasOverloads: true,
  ecosystem: 'dotnet',
  loadPublicationReader: async () => (await import('./publications.ts')).readPublications,
};
