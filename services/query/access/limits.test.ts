import { expect, test } from 'vitest';
import { searchText } from '../../../contracts/operations/search-text.ts';
import { withinSize } from './limits.ts';

test('an input that is nested too deeply to measure is the fault of its sender', () => {
  const pattern = JSON.parse('['.repeat(200_000) + ']'.repeat(200_000));
  expect(() => withinSize(searchText, { pattern }, { maxBytes: 1000, callsPerMinute: 1 })).toThrow(
    expect.objectContaining({ code: expect.stringMatching(/^(?:invalid_input|limit_exceeded)$/) }),
  );
});
