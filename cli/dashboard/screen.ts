import { emitKeypressEvents, type Key } from 'node:readline';

const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';

export interface Screen {
  /** Writes the rows that differ from the last frame. */
  draw(rows: readonly string[]): void;
  close(): void;
}

/** Takes over the terminal, and gives it back as it was on every way out, Ctrl-Z included. */
export function openScreen(on: { key(key: Key): void; redraw(): void }): Screen {
  const { stdin, stdout } = process;
  let drawn: readonly string[] = [];
  let isOpen = false;

  function switchTo(open: boolean): void {
    if (open === isOpen) return;
    isOpen = open;
    drawn = [];
    // While it is read, the process cannot end.
    if (stdin.isTTY) stdin.setRawMode(open)[open ? 'resume' : 'pause']();
    stdout.write(open ? ENTER : LEAVE);
  }
  const close = (): void => switchTo(false);
  function afresh(): void {
    drawn = [];
    on.redraw();
  }

  // The first listener, so that the cause of a crash is printed on the user's own screen.
  process.prependListener('uncaughtException', close);
  process.on('exit', close);
  stdout.on('resize', afresh);
  if (process.platform !== 'win32') {
    process.on('SIGQUIT', () => process.exit(131));
    process.on('SIGTSTP', () => {
      close();
      process.kill(process.pid, 'SIGSTOP');
      switchTo(true);
      afresh();
    });
  }
  if (stdin.isTTY) {
    emitKeypressEvents(stdin);
    // A terminal that has gone can no longer be set back.
    stdin.on('error', () => process.exit());
    stdin.on('keypress', (_text, key: Key) => {
      // In raw mode the terminal sends no signals. The whole job must stop, or a shell would still wait for `npx`.
      if (key.ctrl && key.name === 'z' && process.platform !== 'win32') process.kill(0, 'SIGTSTP');
      else if (key.ctrl && key.name === 'l') afresh();
      else on.key(key);
    });
  }
  switchTo(true);

  return {
    draw(rows) {
      if (!isOpen) return;
      const changes = rows
        .map((row, place) => (row === drawn[place] ? '' : `\x1b[${place + 1}H\x1b[2K${row}`))
        .join('');
      drawn = rows;
      if (changes) stdout.write(changes);
    },
    close,
  };
}
