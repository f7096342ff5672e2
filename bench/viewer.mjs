// Times the viewer's map in Chromium: the first one, and each change of level. usage: npm run bench:viewer -- [FOLDER]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { launchChromium } from '../scripts/chromium.mjs';
import { outputOf, percentile, printTable } from './measure.mjs';
import { checkoutOf, givenFolder, sampleFolder, scratch } from './repositories.mjs';

const TARGETS = { first: 1500, level: 300 };
const LEVELS = ['system', 'component', 'feature', 'module', 'function', 'source'];
const VISITS = 5;
const BIN = join(import.meta.dirname, '../dist/codeatlas.cjs');

const cwd = checkoutOf(process.argv[2] ? givenFolder(process.argv[2]) : sampleFolder('large'));
const options = { cwd, env: { ...process.env, CODEATLAS_HOME: scratch() } };
await outputOf(process.execPath, [BIN, 'index'], options);
const browser = await launchChromium();
const times = new Map();
const note = (step, milliseconds) => times.set(step, [...(times.get(step) ?? []), milliseconds]);

try {
  // Each visit has a new server and an empty browser cache, so no answer is known before it is timed.
  for (let visit = 0; visit < VISITS; visit++) {
    const server = await serve();
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    try {
      await walk(page, server.address, visit);
    } finally {
      await page.close();
      await server.close();
    }
  }
} finally {
  await browser.close();
}

const rows = [...times].map(([step, all]) => ({
  step,
  median: percentile(all, 0.5),
  worst: Math.max(...all),
  target: step.startsWith('First') ? TARGETS.first : TARGETS.level,
}));
printTable(`Milliseconds until the map is painted, over ${VISITS} visits`, rows);
const isMet = rows.every(({ median, target }) => median <= target);
console.log(`\n${isMet ? 'Every' : 'NOT every'} median meets its target.`);
process.exitCode = isMet ? 0 : 1;

async function serve() {
  const server = spawn(process.execPath, [BIN, 'ui', '--port', '0'], {
    ...options,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [, address] = /Open (\S+)/.exec(await once(server.stdout, 'data'));
  return { address, close: () => (server.kill(), once(server, 'close')) };
}

async function walk(page, address, visit) {
  await page.addInitScript(watchPaints);
  await page.goto(address);
  const painted = async (count) => (await page.waitForFunction((count) => window.paints[count], count)).jsonValue();
  let count = 0;
  const first = await painted(count);
  let { level } = first;
  note(visit === 0 ? 'First map after indexing' : 'First map', first.at);

  const change = async (name, act) => {
    await act();
    const paint = await painted(++count);
    note(`${name} ${paint.level}`, paint.at - paint.inputAt);
    level = paint.level;
  };
  const opening = level;
  const key = (name) => () => page.keyboard.press(name);
  while (level !== LEVELS.at(-1)) await change('Arrow key, whole repository, to', key('ArrowRight'));
  while (level !== opening) await change('Arrow key, back to', key('ArrowLeft'));
  while (level !== LEVELS.at(-1)) {
    const parts = await page.locator('[data-place=inside]:not([data-level=more])').all();
    if (parts.length === 0) return;
    await change('Double click, to', () => parts[visit % parts.length].dblclick());
  }
}

/** Runs in the page. Notes when each new map has been painted, and when the last key or button went down. */
function watchPaints() {
  window.paints = [];
  let [shown, inputAt] = [undefined, 0];
  for (const type of ['keydown', 'pointerdown']) addEventListener(type, ({ timeStamp }) => (inputAt = timeStamp), true);
  new MutationObserver(() => {
    const map = document.querySelector('[data-shown]');
    if (!map || map === shown) return;
    shown = map;
    const level = map.dataset.shown;
    requestAnimationFrame(() => setTimeout(() => window.paints.push({ level, inputAt, at: performance.now() })));
  }).observe(document, { childList: true, subtree: true });
}
