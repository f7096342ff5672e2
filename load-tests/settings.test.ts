import { expect, test } from 'vitest';
import { settingsFrom } from './settings.js';

const settingsWith = (env) => settingsFrom({ API_URL: 'http://127.0.0.1:7420/', TOKEN: 'token', ...env }, ['API_URL']);

test('the default is 200 calls a second for a minute', () => {
  expect(settingsWith({})).toMatchObject({ urls: { API_URL: 'http://127.0.0.1:7420' }, rate: 200, seconds: 60 });
});

test.each([
  undefined,
  'http://platform.invalid:7420',
  'http://127.0.0.1.platform.invalid:7420',
  'http://127.0.0.1:7420@platform.invalid',
])('the target %s is refused', (API_URL) => {
  expect(() => settingsWith({ API_URL })).toThrow('API_URL must be on loopback');
});

test.each([{ RATE: '1001' }, { RATE: '0' }, { DURATION: '301' }, { DURATION: '1h' }])('%o is refused', (env) => {
  expect(() => settingsWith(env)).toThrow('must be a whole number from 1 to');
});
