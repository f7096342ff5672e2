import { expect, test } from 'vitest';
import { repositoryWith, SHOP } from '../testing/folders.ts';
import { viewerOf } from './testing/viewer.ts';

const SKILLS = {
  'skills/release/SKILL.md': `---
name: release
description: Cut a release
requires: [honest-tests]
---

Tag it last. <!-- Unseen once rendered --> <img src=x onerror=alert(1)>
`,
  'skills/release/checklist.md': 'Sign the tag.\n',
  'skills/broken.md': '---\ndescription: "Never closed\n---\nText\n',
};

const viewer = viewerOf(repositoryWith({ ...SHOP, ...SKILLS }), { onTerminal: true });

test.runIf(process.platform === 'linux')('a person reads, publishes, edits and composes a dropped skill', async () => {
  const page = await viewer.open('/library');
  const panel = page.getByRole('complementary', { name: 'Asset' });
  const click = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
  await page.getByRole('row', { name: /skills\/broken.md.*never closed.*Cannot be read/ }).waitFor();
  await page.getByRole('row', { name: /release.*Untrusted draft/ }).click();
  await click('Read it');
  expect(await page.content()).not.toContain('Cut a release');
  await page
    .getByLabel('Code', { exact: true })
    .and(page.locator('input'))
    .fill(await viewer.newCode());
  await page.keyboard.press('Enter');
  await panel.getByText('<!-- Unseen once rendered -->').waitFor();
  await panel.getByLabel('Its text and 1 file').selectOption('checklist.md');
  await panel.getByText('Sign the tag.').waitFor();

  await click('Publish');
  await page.getByLabel('Also add it to every brief and intent').check();
  await click('Publish', page.getByRole('dialog'));
  await panel.getByText('It joins every brief and intent.').waitFor();
  await expect.poll(() => viewer.keyInUrl('asset')).toBe('project/release');

  await click('Edit');
  await page.getByLabel('Text', { exact: true }).fill('Tag it first.');
  await viewer.checkAccessibility();
  await click('Save draft');
  await panel.getByText('Differs from').waitFor();

  await page.getByRole('tab', { name: 'Compose' }).click();
  await page.getByText('release requires honest-tests, which is not among these.').waitFor();
  await page.getByText('Tag it last.').waitFor();
  await page.getByLabel('honest-tests').click();
  await page.getByText(/^2 assets, .* tokens$/).waitFor();
  await click('Verify');
  await page.getByText('7 of 7 published versions intact.').waitFor();
});
