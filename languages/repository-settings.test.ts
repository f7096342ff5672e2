import { expect, test } from 'vitest';
import { readSettingsFile } from './repository-settings.ts';

test.each([
  ['rules:\n  - id: a\n    text: A.\n    priority: urgent', ':4: priority must be one of critical, high, medium, low'],
  ['rules:\n  - name: a\n    text: A.', ':2: unknown key "name"; the keys are id, text,'],
  ['rules:\n  - { id: a, text: A. }\n  - { id: a, text: B. }', ':3: id is that of an earlier rule'],
  ['rules:\n  - id: a', ':2: an entry of rules needs text, or one of'],
  ['rules:\n  - id: a\n    allow: src\n    text: A.', ':3: allow makes exceptions'],
  ['rules:\n  a: { text: A. }', ':1: rules must be a list'],
  ['rules:\n  - id: a\n    text: Note: no', 'put quotes around a text that holds ": "'],
  ['services: [a]', ':1: services must give a list of names for each folder'],
  ['```yaml\ninclude: [a]\n```', 'remove the Markdown fence'],
  ['include: [a]\nmodels:\u00A0off\nexclude: [b]', 'no-break space'],
  ['include: [a]\n---\nmodels: off', ':2: a second document starts here'],
])('%j is a mistake, with its line and cause', (text, message) => {
  expect(readSettingsFile(text).mistakes[0].message).toContain(message);
});

test('a mistake costs only its own key', () => {
  expect(readSettingsFile('\uFEFFmodels: off\r\nadrs:\r\nrules: 5\r\n')).toMatchObject({
    settings: { models: 'off' },
    mistakes: [{ key: 'rules' }],
  });
});

test('folders may have Windows separators', () => {
  const text = 'exclude: app\\gen\\\nservices:\n  apps\\till: till\nsentinel:\n  baseline: ci\\known.json\n';
  expect(readSettingsFile(text).settings).toEqual({
    exclude: ['app/gen/'],
    services: { 'apps/till': ['till'] },
    sentinel: { baseline: 'ci/known.json' },
  });
});
