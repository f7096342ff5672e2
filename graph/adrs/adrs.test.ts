import { expect, test } from 'vitest';
import { repositoryOf } from '../rules/testing/repository.ts';
import { adrsOf } from './adrs.ts';
import { readAdr } from './read.ts';

const { within } = await repositoryOf({ 'a.ts': '' });
const adr = (status, more = '') => `# Title\n\n## Status\n\n${status}\n\n## Context\n\n${more}\n`;
const adrsIn = (files) => within(files, adrsOf);

test.each([
  ['a section', '# 2. Use queues\n\nDate: 2021-03-04\n\n## Status\n\nAccepted\n\n## Decision\n\nWe queue.', 7],
  ['front matter', '---\nstatus: "accepted"\ndate: 2021-03-04\n---\n# Use queues\n## Decision Outcome\nWe queue.', 2],
  [
    'a title in front matter',
    '---\ntitle: Use queues\nStatus: Accepted\ndate: 2021-03-04\n---\n## Decision\nWe queue.',
    3,
  ],
  ['a list', '# Use queues\n\n* Status: accepted <!-- optional -->\n* Date: 2021-03-04\n## Decision\nWe queue.', 3],
  ['bold fields', '# ADR-002: Use queues\n**Status:** ✅ Approved\n**Date**: 2021-03-04\n## Decision\nWe queue.', 2],
  [
    'a table',
    '# Use queues\n| | |\n|--|--|\n| **Status** | Implemented |\n| Date | 2021-03-04 |\n## Decision\nWe queue.',
    4,
  ],
  ['a heading', '# Use queues\nDate: 2021-03-04\n## Status: Accepted\n## 3. Decision\nWe queue.', 3],
  [
    'reStructuredText',
    '2. Use queues\n####\n:Date: 2021-03-04\n\nStatus\n****\nAccepted\n\nDecision\n****\nWe queue.',
    7,
  ],
  ['a loose fence', '# Use queues\nDate: 2021-03-04\n```\n ```\n## Status\nAccepted\n## Decision\nWe queue.', 6],
  ['AsciiDoc', '= Use queues\n:date: 2021-03-04\n\n== Status\n\nAccepted\n\n== Decision\nWe queue.', 6],
])('an ADR is read with %s', (_, text, line) => {
  const expected = { title: 'Use queues', status: 'accepted', date: '2021-03-04', decision: 'We queue.' };
  expect(readAdr(text)).toMatchObject({ ...expected, stated: { line } });
});

test.each([
  ['PROPOSED', 'proposed'],
  ['Not accepted', 'rejected'],
  ['~~Accepted~~ Deprecated', 'deprecated'],
  ['Accepted, superseded by ADR 7', 'superseded'],
  ['Accepted\n\nSuperceded by [7. Next](0007-next.md)', 'superseded'],
  ['Accepted\n\nSupersedes [1. Last](0001-last.md)', 'accepted'],
  ['Accepted\n\nSuperseded by: N/A', 'accepted'],
  ['Accepted. Replaced the old queue.', 'accepted'],
  ['- 2020-01-01 Proposed\n- 2020-02-01 Accepted', 'accepted'],
  ['Partly superseded', 'accepted'],
  ['Superseded in part by 7', 'accepted'],
  ['{proposed | rejected | accepted | deprecated}', 'unknown'],
  ['We shall see', 'unknown'],
])('the status %j is %s', (text, status) => {
  expect(readAdr(adr(text)).status).toBe(status);
});

test('a status in an example or in the argument is not the record’s', () => {
  const text = '# T\n```\nstatus: rejected\n```\n## Context\nStatus: deprecated\nSupersedes 4';
  expect(readAdr(text)).toMatchObject({ status: 'unknown', links: [] });
});

test.each([
  adr('Accepted\n\nSupercedes [1. Use 3 files](0001-files.md)'),
  adr('Accepted', 'This ADR supersedes ADR-0001.'),
  '# T\n- Status: accepted\n## Links\n- Supersedes [0001-files](0001-files.md)',
  '---\nstatus: accepted\nsupersedes: [1]\n---\n# T',
  '---\nsupersedes:\n  - ADR-001\nstatus: accepted\n---\n# T',
  '# T\n| Status | Accepted |\n| Supersedes | #1 |\n| Superseded by: | N/A |',
])('an accepted ADR supersedes one that does not say so: %j', async (text) => {
  const files = {
    'doc/adr/0001-files.md': adr('Accepted'),
    'doc/adr/0002-b.md': text,
    'doc/adr/0003-c.md': adr('Accepted'),
  };
  expect(await adrsIn(files)).toMatchObject([
    { status: 'superseded', supersededBy: [{ path: 'doc/adr/0002-b.md' }] },
    { status: 'accepted', supersedes: [{ path: 'doc/adr/0001-files.md' }], unresolved: [] },
    { status: 'accepted', supersededBy: [] },
  ]);
});

test.each(['Proposed\n\nSupersedes 1', 'Accepted\n\nAmends [1](0001-a.md)', 'Accepted\n\nSupersedes parts of ADR 1'])(
  '%j leaves the older ADR in force',
  async (status) => {
    const [older] = await adrsIn({ 'adr/0001-a.md': adr('Accepted'), 'adr/0002-b.md': adr(status) });
    expect(older).toMatchObject({ status: 'accepted', supersededBy: [{ path: 'adr/0002-b.md' }] });
  },
);

test('a number that two ADRs have is no link', async () => {
  const all = await adrsIn({
    'adr/1-a.md': adr('Accepted'),
    'adr/1-b.md': adr('Accepted'),
    'adr/2-c.md': adr('Accepted\n\nSupersedes 1'),
  });
  expect(all.map(({ status }) => status)).toEqual(['accepted', 'accepted', 'accepted']);
  expect(all[2].unresolved).toEqual([{ text: '1', line: 7 }]);
});

test('ADRs are found in the usual places, and where the repository says', async () => {
  const records =
    'adr-004-x.md docs/adr/0005-email-template.md docs/architecture/decisions/0001-a.rst own/b.md rfc/c.md';
  const others = 'docs/adr/0000-template.md docs/adr/README.md docs/adr/template.md docs/guide.md tests/adr/0001-a.md';
  const files = Object.fromEntries(`${records} ${others}`.split(' ').map((path) => [path, adr('Accepted')]));
  const found = await adrsIn({
    ...files,
    'docs/adr/notes.md': '# Notes',
    '.adr-dir': 'own\n',
    'codeatlas.yaml': 'adrs: rfc',
  });
  expect(found.map(({ path }) => path)).toEqual(records.split(' '));
});
