import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from 'vitest';
import { createClient } from '../../../client/index.ts';
import { launchChromium } from '../../../scripts/chromium.mjs';
import { productIn } from '../../testing/product.ts';
import { laptopIn, watchedPage } from './browser.ts';

const PATIENCE = { timeout: 30_000, interval: 10 };

/**
 * The built `codeatlas ui` in `folder`, and Chromium, for the tests of one file. Each test has a new `page`. It fails on
 * a console error, a request to another origin, or a serious finding of axe in the view that it ends on.
 *
 * `prepare(product)` runs before the server starts. `onTerminal` gives the server a pseudo-terminal, which
 * `newCode` and `signInAsPerson` need. It comes from util-linux's `script`, so those tests run on Linux alone.
 */
export function viewerOf(folder, { env, prepare, onTerminal = false } = {}) {
  const product = productIn(folder, { env });
  let browser, laptop, server, watched;

  const viewer = {
    product,
    /** These are there once the tests run. `call` asks the API with the key of the address. */
    url: '',
    key: '',
    call: undefined,
    page: undefined,

    /** Loads a view such as `/code?node=a.ts`, signed in with the key. */
    async open(view = '/') {
      await viewer.page.goto(`${viewer.url}${view}#key=${viewer.key}`);
      return viewer.page;
    },
    /** A value of the query string. */
    keyInUrl: (name) => new URL(viewer.page.url()).searchParams.get(name),
    /** The address follows the screen a moment later, and until then Back would skip a view. */
    async navigating(action) {
      const before = viewer.page.url();
      await action();
      await expect.poll(() => viewer.page.url()).not.toBe(before);
    },
    /** What a person would read from the terminal. */
    newCode: () => server.newCode(),
    /** Call it before `open`. It does what the dialog for the terminal's code does. */
    async signInAsPerson() {
      const response = await fetch(`${viewer.url}/session`, {
        method: 'POST',
        headers: { authorization: `Bearer ${viewer.key}` },
        body: JSON.stringify({ code: await server.newCode() }),
      });
      const { token, error } = await response.json();
      if (error) throw new Error(error.message);
      await viewer.page.addInitScript((token) => sessionStorage.setItem('codeatlas.person', token), token);
    },
    /** For a view that a test passes through, such as an open dialog. */
    checkAccessibility: () => watched.checkAccessibility(),
    /** Chromium logs each refused request, so a test that provokes one says so. */
    allowError: (pattern) => watched.allowError(pattern),
    /** With `SCREENSHOTS=folder`, saves the view there in both themes. */
    screenshot: (name) => watched.screenshot(name),
  };

  beforeAll(async () => {
    const serve = async () => {
      await product.output('index');
      await prepare?.(product);
      server = startServer(product, onTerminal);
      [, viewer.url, viewer.key] = await server.shows(/Open (http:\/\/[\d.:]+)\S*#key=(\S+)\s/);
      viewer.call = createClient({ url: viewer.url, token: viewer.key }).call;
    };
    await Promise.all([launchChromium().then((launched) => (browser = launched)), serve()]);
    laptop = await laptopIn(browser);
  });
  beforeEach(async () => {
    watched = await watchedPage(laptop);
    viewer.page = watched.page;
  });
  afterEach(() => watched.checkAndClose());
  afterAll(() => Promise.all([browser?.close(), server?.stop()]));
  return viewer;
}

function startServer(product, onTerminal) {
  const { command, args, cwd, env } = product.mcpCommand();
  const child = onTerminal
    ? spawn('script', ['-qefc', '"$NODE" "$BIN" ui --port 0', '/dev/null'], {
        cwd,
        env: { ...env, NODE: command, BIN: args[0] },
      })
    : spawn(command, [args[0], 'ui', '--port', '0'], { cwd, env });
  const ended = once(child, 'close');
  let screen = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (screen += text));
  const shows = (pattern) =>
    vi.waitFor(() => {
      const match = pattern.exec(screen);
      if (!match) throw new Error(`${pattern} is not in: ${screen}`);
      return match;
    }, PATIENCE);

  return {
    shows,
    async newCode() {
      await shows(/Your code is/);
      screen = '';
      child.stdin.write('\n');
      return (await shows(/Your code is (\S{9})/))[1];
    },
    stop() {
      if (onTerminal) child.stdin.write('\x03');
      else child.kill();
      return ended;
    },
  };
}
