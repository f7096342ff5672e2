import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from 'vitest';

const PATIENCE_MILLISECONDS = 60_000;
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** The tests of a file share it, so the viewer's scripts are fetched and compiled once. */
export async function laptopIn(browser) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, reducedMotion: 'reduce' });
  context.setDefaultTimeout(PATIENCE_MILLISECONDS);
  return context;
}

/** A page that starts with empty storage, and notes whatever goes wrong in it or in a tab beside it. */
export async function watchedPage(context) {
  const page = await context.newPage();
  const problems = [];
  const allowed = [];
  // A breach of the content security policy is a console error too.
  context.on(
    'console',
    (message) => message.type() === 'error' && problems.push(`${message.text()} (${message.location().url})`),
  );
  context.on('weberror', (failure) => problems.push(failure.error().stack));
  context.on('request', (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith('http') && !['127.0.0.1', 'localhost'].includes(hostname))
      problems.push(`Asked for ${request.url()}`);
  });

  async function checkAccessibility() {
    if (page.url() === 'about:blank') return;
    await page.evaluate(`window.axe || (() => { ${AXE} })(); undefined`);
    const findings = await page.evaluate(async () => {
      // Each rule has one impact, so the milder ones need not run.
      const mild = window.axe._audit.rules.filter(({ impact }) => impact === 'minor' || impact === 'moderate');
      const rules = Object.fromEntries(mild.map(({ id }) => [id, { enabled: false }]));
      const { violations } = await window.axe.run({ rules, resultTypes: ['violations'] });
      return violations.flatMap(({ id, nodes }) =>
        nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
    });
    expect(findings).toEqual([]);
  }

  return {
    page,
    checkAccessibility,
    allowError: (pattern) => allowed.push(pattern),
    async screenshot(name) {
      if (!process.env.SCREENSHOTS) return;
      for (const colorScheme of ['dark', 'light']) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
      }
    },
    async checkAndClose() {
      try {
        expect(problems.filter((text) => !allowed.some((pattern) => pattern.test(text)))).toEqual([]);
        await checkAccessibility();
      } finally {
        await context.removeAllListeners();
        for (const tab of context.pages()) {
          if (tab.url().startsWith('http')) await tab.evaluate('localStorage.clear()');
          await tab.close();
        }
      }
    },
  };
}
