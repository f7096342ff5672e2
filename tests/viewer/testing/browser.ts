import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { expect } from 'vitest';

/** The first has no windows or toolbars to draw, and takes less than half the CPU time. */
const PROGRAMS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
const PATIENCE_MILLISECONDS = 20_000;

/** The one on PATH, or else an installed Chrome. */
export function launchChromium() {
  const places = PROGRAMS.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = places.find((place) => existsSync(place));
  return chromium.launch(executablePath ? { executablePath } : { channel: 'chrome' });
}

/** A page of a laptop's size with storage of its own, which notes whatever goes wrong in it. */
export async function watchedPage(browser) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, reducedMotion: 'reduce' });
  context.setDefaultTimeout(PATIENCE_MILLISECONDS);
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
    await page.evaluate(`window.axe || (() => { ${axe.source} })(); undefined`);
    const findings = await page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ['violations'] });
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) =>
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
        await context.close();
      }
    },
  };
}
