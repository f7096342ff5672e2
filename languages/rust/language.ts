import type { Language } from '../language.ts';

export const rust: Language = {
  extensions: { '.rs': 'rust' },
  bytesPerSecond: 4_000_000,
  loadExtractor: async () => (await import('./extract.ts')).loadRustExtractor(),
  mayBeManifest: (fileName) => fileName === 'Cargo.toml',
  loadManifestReader: async () => (await import('./manifests.ts')).readManifest,
  loadRules: async () => (await import('./rules.ts')).rules,
  loadConventions: async () => (await import('./conventions.ts')).conventions,
  testFile: /_tests\.rs$/,
  testSupport: /(?:^|\/)tests\/(?:common|support|utils?|helpers?)(?:\/|\.rs$)/,
  // What lies in `ui/`, `pass/` or `fail/` is only compiled, by another test.
  testHelper:
    /(?:^|\/)src\/(?:.*\/)?test_(?:utils?|helpers?|support)[./]|(?:^|\/)tests\/(?:.*\/)?(?:ui|pass|(?:compile.)?fail)\//,
  hasInlineTests: true,
  toolingFile: /^(?!.*\bsrc\/)(?:.*\/)?build\.rs$|(?:^|\/)(?:xtask|benches|fuzz)\//,
  packageManifest: /^Cargo\.toml$/,
  frontFiles: ['mod.rs', 'lib.rs', 'src/lib.rs', 'main.rs', 'src/main.rs'],
  parameter:
    /^(?:#\[.*?\]\s*)*(?:(?<receiver>(?:&\s*(?:'\w+\s+)?)?(?:mut\s+)?self\b.*)|(?:mut\s+)?(?<name>.+?)\s*(?<!:):(?!:)\s*(?<type>.+))$/s,
  ecosystem: 'rust',
  loadPublicationReader: async () => (await import('./publications.ts')).readPublications,
};
