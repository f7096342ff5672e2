import type { OutlinedLanguage } from '../outlined/language.ts';

export const ruby: OutlinedLanguage = {
  name: 'ruby',
  extensions: { '.rb': 'ruby', '.rake': 'ruby' },
  bytesPerSecond: 1_500_000,
  loadExtractor: async () => (await import('./outline.ts')).extractRuby,
  loadImportResolver: async () => (await import('./requires.ts')).resolveRequire,
  findsTestsByName: true,
  testHelper: /(?:^|\/)test_helper\.rb$/,
  testNamesake: /(?:^|\/)lib\/(?:.*\/)?test(?:_\w+)?\.rb$/,
  testSupport: /(?:^|\/)(?:test|spec|rails)_helper\.rb$/,
  toolingFile: /\.rake$/,
  generatedFile: /(?:^|\/)db\/(?:schema\.rb$|migrate\/)/,
  packageManifest: /\.gemspec$/,
};
