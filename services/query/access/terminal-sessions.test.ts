import { expect, onTestFinished, test, vi } from 'vitest';
import { TerminalSessions } from './terminal-sessions.ts';

test('a code ends after 10 minutes or with the next one, and a session after 12 hours', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const sessions = new TerminalSessions('clerk', true, () => {});
  const [former, late] = [sessions.newCode(), sessions.newCode()];
  expect(() => sessions.exchange(former)).toThrow('The code is wrong');
  vi.advanceTimersByTime(600_000);
  expect(() => sessions.exchange(late)).toThrow('No code is valid');

  const { token } = sessions.exchange(sessions.newCode());
  const { rightsOf } = sessions.beside({ rightsOf: async () => 'left to the gate' });
  expect(await rightsOf(token)).toMatchObject({ kind: 'person' });
  vi.advanceTimersByTime(12 * 3_600_000);
  expect(await rightsOf(token)).toBe('left to the gate');
});
