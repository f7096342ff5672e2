import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { openScreen } from './screen.ts';

const AS_FOUND = { isRaw: false, isRead: false, isAlternate: false, hasCursor: true, wraps: true };
const TAKEN = { isRaw: true, isRead: true, isAlternate: true, hasCursor: false, wraps: false };

afterEach(() => vi.unstubAllGlobals());

/** A screen in a process of its own, whose terminal keeps the modes that it is given. */
function opened() {
  let written = '';
  const stdin = Object.assign(new PassThrough(), {
    isTTY: true,
    setRawMode: (isRaw) => Object.assign(stdin, { isRaw }),
  });
  const stdout = Object.assign(new EventEmitter(), { write: (text) => (written += text) });
  const isSet = (mode) => written.lastIndexOf(`\x1b[?${mode}h`) > written.lastIndexOf(`\x1b[?${mode}l`);
  const modes = () => ({
    isRaw: stdin.isRaw,
    isRead: !stdin.isPaused(),
    isAlternate: isSet(1049),
    hasCursor: isSet(25),
    wraps: isSet(7),
  });
  const signals = [];
  const own = Object.assign(new EventEmitter(), {
    stdin,
    stdout,
    platform: 'linux',
    nextTick: process.nextTick,
    exit: () => own.emit('exit'),
    kill: (_pid, signal) => (signals.push([signal, modes()]), own.emit(signal)),
  });
  vi.stubGlobal('process', own);
  const screen = openScreen({ key() {}, redraw: () => screen.draw(['again']) });
  return { screen, own, modes, signals, written: () => written };
}

test.each([
  ['closing', ({ screen }) => screen.close()],
  ['an exit', ({ own }) => own.exit()],
  ['a crash', ({ own }) => own.emit('uncaughtException')],
  ['SIGQUIT', ({ own }) => own.emit('SIGQUIT')],
])('%s gives the terminal back, and nothing is drawn afterwards', (_, leave) => {
  const run = opened();
  const before = run.modes();
  leave(run);
  run.screen.draw(['late']);
  vi.unstubAllGlobals();
  expect([before, run.modes()]).toEqual([TAKEN, AS_FOUND]);
  expect(run.written()).not.toContain('late');
});

test('Ctrl-Z gives the terminal back for as long as the job is stopped, and then all is drawn again', () => {
  const { screen, own, modes, signals, written } = opened();
  screen.draw(['again']);
  own.stdin.emit('keypress', '', { ctrl: true, name: 'z' });
  vi.unstubAllGlobals();
  expect(signals.at(-1)).toEqual(['SIGSTOP', AS_FOUND]);
  expect(modes()).toEqual(TAKEN);
  expect(written().match(/again/g)).toHaveLength(2);
});
