import type { Language } from '../language.ts';

const BUILD_FILE = /^(?:pom\.xml|build\.gradle(?:\.kts)?)$/;

export const java: Language = {
  extensions: { '.java': 'java' },
  bytesPerSecond: 4_000_000,
  loadExtractor: async () => (await import('./extract.ts')).loadJavaExtractor(),
  mayBeManifest: (fileName) => BUILD_FILE.test(fileName),
  loadManifestReader: async () => (await import('./manifests.ts')).readManifest,
  loadRules: async () => (await import('./rules.ts')).rules,
  loadConventions: async () => (await import('./conventions.ts')).conventions,
  testFile:
    /^(?!.*src\/main\/)(?:.*\/)?(?:tests?|\w*Tests?|it)\/(?:.*\/)?(?:Test\w*|\w*(?:Tests?|TestCase|IT|Spec))\.java$/,
  testSupport: /(?:^|\/)src\/(?:\w*[a-z]Test|testFixtures|it)\//,
  testHelper:
    /\/Test(?:Util(?:s|ities)?|Helpers?|Support|Base|Server|Data|Types|Constants|Fixtures?|Config(?:uration)?|ing\w*(?<!Tests?))\.java$/,
  findsTestsByName: true,
  packageFolders: /(?<=(?:^|\/)src\/main\/java\/).*\//,
  generatedFile: /(?:^|\/)(?:build|src)\/generated\//,
  toolingFile: /(?:^|\/)(?:buildSrc|\.mvn|src\/jmh)\//,
  packageManifest: BUILD_FILE,
  frontFiles: ['package-info.java'],
  parameter:
    /^(?:@[\w.]+(?:\(.*\))?\s+|final\s+)*(?<type>.+?)\s*(?<rest>\.\.\.)?\s*(?<![\w$])(?<name>[\w$]+)(?:\s*\[\])*$/s,
  hasOverloads: true,
  ecosystem: 'java',
  loadPublicationReader: async () => (await import('./publications.ts')).readPublications,
};
