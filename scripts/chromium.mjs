import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

/** The first has no windows or toolbars to draw, and takes less than half the CPU time. */
const PROGRAMS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

/** The one on PATH, or else an installed Chrome. */
export function launchChromium() {
  const places = PROGRAMS.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = places.find((place) => existsSync(place));
  // Without a graphics card, imitating one costs more than drawing directly.
  return chromium.launch({ args: ['--disable-gpu'], ...(executablePath ? { executablePath } : { channel: 'chrome' }) });
}
