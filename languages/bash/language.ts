import type { OutlinedLanguage } from '../outlined/language.ts';

export const bash: OutlinedLanguage = {
  name: 'shell',
  extensions: { '.sh': 'shell', '.bash': 'shell' },
  byContent: { fileName: /^[^.]+$/, text: /^#!.{0,80}\b(?:ba|da|k)?sh\b/ },
  bytesPerSecond: 2_000_000,
  loadExtractor: async () => (await import('./outline.ts')).extractBash,
  loadImportResolver: async () => (await import('./sources.ts')).resolveSource,
  toolingFile: /(?:^|\/)(?:mvnw|gradlew)$/,
  findsTestsByName: true,
  testHelper: /(?:^|\/)test_(?:helpers?|lib|common|utils?|functions|setup)[./]/,
  testNamesake: /(?:^|\/)lib(?:exec)?\/(?:.*\/)?test_[^/]*$/,
};
