import { expect, test } from 'vitest';
import { repositoryWith, SHOP } from '../testing/folders.ts';
import { viewerOf } from './testing/viewer.ts';

const viewer = viewerOf(repositoryWith(SHOP), { onTerminal: process.platform === 'linux' });

test('the frame tells the state of the index, and keeps a chosen theme', async () => {
  await viewer.signInAsPerson();
  const page = await viewer.open('/');
  await page.getByRole('button', { name: 'Up to date' }).click();
  await page.getByText('5 files').waitFor();
  await viewer.screenshot('frame');
  await page.getByRole('button', { name: 'Theme' }).click();
  await page.getByRole('menuitemradio', { name: 'Dark' }).click();
  await page.reload();
  await page.getByRole('button', { name: 'Repository: shop' }).waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe('dark');
});
