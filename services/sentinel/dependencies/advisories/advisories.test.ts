import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { stringify as yaml } from 'yaml';
import { folderWith } from '../../../../tests/testing/folders.ts';
import { advisory, before, CRITICAL, MEDIUM, startOsv, zipOf } from '../testing/osv.ts';
import { advisorySchema } from './advisory.ts';
import { lookUpOnline } from './api.ts';
import { lookUpOffline } from './dump.ts';
import { vulnerabilitiesOf } from './merge.ts';
import { isAffected } from './ranges.ts';

const { signal } = new AbortController();
const npm = (name, version = '1.0.0') => ({ ecosystem: 'npm', name, version });
const outcomes = (lookups) =>
  lookups.map(({ advisories, problem }) =>
    [...advisories.map(({ id }) => id), ...(problem ? [problem.reason] : [])].join(),
  );

describe('a range', () => {
  const affects = (ecosystem, events, version, part) =>
    isAffected(advisorySchema.parse(advisory('A', ecosystem, 'x', events, { part })).affected, ecosystem, version);

  test.each([
    ['npm', before('1.10.0'), '1.9.0', true],
    ['npm', before('1.10.0'), '1.10.0', false],
    ['npm', before('1.10.0'), '1.10.0-beta.1', true],
    ['npm', [{ introduced: '2.0.0' }, { last_affected: '2.0.0' }], '2.0.0', true],
    ['npm', [{ introduced: '2.0.0' }, { last_affected: '2.0.0' }], '2.0.1', false],
    ['npm', [{ introduced: '1.0.0' }, { limit: '2.0.0' }], '2.0.0', false],
    ['npm', [{ introduced: '1.0.0' }, { limit: '*' }], '2.0.0', true],
    ['npm', [{ introduced: '2.0.0' }, { introduced: '0' }, { fixed: '2.0.0' }], '2.0.0', true],
    ['npm', before('1.0.0'), 'latest', undefined],
    ['Go', before('0.0.0-20220314234659-1baeb1ce4c0b'), 'v0.0.0-20210921155107-089bfa567519', true],
    ['Go', before('0.0.0-20220314234659-1baeb1ce4c0b'), 'v0.1.0', false],
    ['Go', before('1.2.4'), 'v1.2.4-0.20200101000000-abcdefabcdef', true],
    ['Go', before('20.10.9+incompatible'), 'v20.10.9+incompatible', false],
    ['crates.io', [{ introduced: '0.0.0-0' }, { fixed: '0.2' }], '0.1.45', true],
    ['PyPI', before('2.0'), '2.0rc1', true],
    ['PyPI', before('2.0'), '2.0.0', false],
    ['PyPI', before('2.0'), '2.0.post1', false],
    ['PyPI', before('2.0a1'), '2.0.dev1', true],
    ['PyPI', before('2.0'), '1!1.0', false],
    ['PyPI', before('2.0.1'), '2.0+cpu', true],
    ['PyPI', before('not a version'), '1.0', undefined],
  ])('of %s, %j, for %s: %s', (ecosystem, events, version, expected) => {
    expect(affects(ecosystem, events, version)).toBe(expected);
  });

  test("that is open ends where GitHub's own field says, in a dump and through the API", async () => {
    const open = [{ introduced: '0' }];
    const until = (end) => ({ database_specific: { last_known_affected_version_range: end } });
    const at = (end, events = open) =>
      ['1.9.0', '2.0.0', '2.0.1'].map((each) => affects('npm', events, each, until(end)));
    expect(at('< 2.0.0')).toEqual([true, false, false]);
    expect(at('<= 2.0.0')).toEqual([true, true, false]);
    expect(at('<= 1.9.0', before('2.0.1'))).toEqual([true, true, false]);

    const record = advisory('A', 'npm', 'x', open, { part: until('< 2.0.0') });
    const osv = await startOsv([record]);
    onTestFinished(osv.close);
    osv.intercept = (_, body) => body && [200, {}, { results: body.queries.map(() => ({ vulns: [{ id: 'A' }] })) }];
    const lookups = await lookUpOnline(osv.url, [npm('x'), npm('x', '2.0.0')], { signal, advance() {} });
    expect(outcomes(lookups)).toEqual(['A', '']);
    expect(vulnerabilitiesOf(npm('x'), lookups[0].advisories)[0].fixed).toBeUndefined();
  });

  test('is joined by the listed versions, however they are spelled', () => {
    expect(['3.0.0', '3.1'].map((version) => affects('PyPI', before('1'), version, { versions: ['3.0'] }))).toEqual([
      true,
      false,
    ]);
  });

  test('holds what lies between its bounds, in whatever order they come', () => {
    const bounds = fc.uniqueArray(fc.nat(30), { minLength: 1, maxLength: 6 });
    const property = fc.property(bounds, fc.nat(30), fc.constantFrom('npm', 'PyPI'), (drawn, minor, ecosystem) => {
      const below = (limit) => drawn.filter((each) => each <= limit).length;
      const events = drawn.map((each) => ({ [below(each) % 2 ? 'introduced' : 'fixed']: `1.${each}.0` }));
      expect(affects(ecosystem, events, `1.${minor}.0`)).toBe(below(minor) % 2 === 1);
    });
    fc.assert(property, { seed: 10 });
  });
});

describe('merging', () => {
  const merged = (...records) =>
    vulnerabilitiesOf(
      npm('x', '2.1.0'),
      records.map((each) => advisorySchema.parse(each)),
    );
  const one = (id, events, more) => advisory(id, 'npm', 'x', events, more);

  test('joins aliases through a third name, with the worst score and a fix that all accept', () => {
    const branches = [
      { introduced: '0' },
      { fixed: '1.5.0' },
      { introduced: '2.0.0' },
      { fixed: '2.2.0' },
      { introduced: '3.0.0' },
      { fixed: '3.0.1' },
    ];
    expect(
      merged(
        one('B', branches, { aliases: ['CVE-1'], vector: MEDIUM }),
        one('A', before('2.2.1'), { aliases: ['CVE-1'], vector: CRITICAL }),
        one('C', branches),
        one('D', branches, { withdrawn: '2020-01-01T00:00:00Z' }),
        one('E', [{ introduced: '0' }, { last_affected: '2.4.0' }]),
      ),
    ).toMatchObject([
      { id: 'A', aliases: ['CVE-1', 'B'], severity: 'critical', cvss: { score: 9.8 }, fixed: '2.2.1' },
      { id: 'C', severity: 'unrated', fixed: '2.2.0' },
      { id: 'E', lastAffected: '2.4.0' },
    ]);
  });

  test('names no fix that an alias still calls affected', () => {
    const alias = one('B', [{ introduced: '0' }, { last_affected: '2.4.0' }], { aliases: ['A'] });
    const [{ fixed, lastAffected }] = merged(one('A', before('2.2.0')), alias);
    expect([fixed, lastAffected]).toEqual([undefined, '2.4.0']);
  });

  test.each([
    ['A', { vector: 'CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N' }, 'critical', 9.3],
    ['A', { vector: 'CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N' }, 'medium', 6.1],
    ['A', { severity: [{ type: 'CVSS_V2', score: 'AV:N/AC:L/Au:N/C:P/I:P/A:P' }] }, 'high', 7.5],
    ['A', { vector: 'CVSS:3.1/AV:N', database_specific: { severity: 'MODERATE' } }, 'medium', undefined],
    ['A', { part: { database_specific: { informational: 'unmaintained' } } }, 'info', undefined],
    ['MAL-1', {}, 'critical', undefined],
  ])('rates %s with %j', (id, more, severity, score) => {
    const [found] = merged(one(id, before('9.0.0'), more));
    expect([found.severity, found.cvss?.score]).toEqual([severity, score]);
  });
});

describe('the API', () => {
  const RECORDS = ['A', 'B', 'C'].map((id) => advisory(id, 'npm', 'p1', before('2.0.0'), { at: '1.0.0' }));
  async function served(intercept, options) {
    const osv = Object.assign(await startOsv(RECORDS, options), intercept && { intercept });
    onTestFinished(osv.close);
    return { osv, ask: async (queries) => outcomes(await lookUpOnline(osv.url, queries, { signal, advance() {} })) };
  }
  const many = Array.from({ length: 1001 }, (_, at) => npm(`p${at}`));
  const NOW = { 'retry-after': '0' };

  test('is asked in batches, and again only for the queries that have more pages', async () => {
    const { osv, ask } = await served(undefined, { pageSize: 2 });
    expect((await ask(many)).flatMap((each, at) => (each ? `${at} ${each}` : []))).toEqual(['1 A,B,C']);
    expect(osv.requests.map(({ url, body }) => body?.queries.length ?? url).sort()).toEqual([
      '/v1/vulns/A',
      '/v1/vulns/B',
      '/v1/vulns/C',
      1,
      1,
      1000,
    ]);
  });

  test('is asked again after 429 and 503', async () => {
    const replies = [
      [429, NOW],
      [503, NOW],
    ];
    expect(await (await served(() => replies.shift())).ask([npm('p1')])).toEqual(['A,B,C']);
  });

  test('a failed batch costs its own queries alone', async () => {
    const results = await (await served((_, body) => (body?.queries.length === 1 ? [500, NOW] : undefined))).ask(many);
    expect([results[1], results[999], results[1000]]).toEqual(['A,B,C', '', 'OSV answered with status 500']);
  });

  test('an advisory that cannot be fetched is still a finding', async () => {
    const { ask } = await served((url) => (url.endsWith('/B') ? [404] : undefined));
    expect(await ask([npm('p1')])).toEqual(['A,B,C,B could not be fetched: OSV answered with status 404']);
  });

  test.each([
    [[429, { 'retry-after': '3600' }], 'status 429'],
    [[307, { location: '/elsewhere' }], 'status 307'],
    [[200, {}, { results: [] }], 'answered 0 of 1'],
    [[200, {}, 'a login page'], 'not in the format'],
  ])('%j is a failure, and is not tried again', async (reply, reason) => {
    const { osv, ask } = await served(() => reply);
    expect((await ask([npm('p1')]))[0]).toContain(reason);
    expect(osv.requests).toHaveLength(1);
  });
});

describe('a dump', () => {
  const dated = (id, day, more) =>
    advisory(id, 'npm', 'x', before('2.0.0'), { modified: `2024-01-0${day}T00:00:00Z`, ...more });
  const QUERIES = [npm('x'), npm('x', '2.0.0'), { ecosystem: 'PyPI', name: 'a-b', version: '1' }];

  test('may be one zip file, which vouches only for its ecosystems', async () => {
    const path = join(folderWith({ 'all.zip': zipOf([dated('A', 1), dated('B', 2)]) }), 'all.zip');
    const { lookups, dates, damage } = await lookUpOffline(path, QUERIES, signal);
    expect(outcomes(lookups)).toEqual(['A,B', '', 'the dump has no advisories for PyPI']);
    expect([dates, damage]).toEqual([{ npm: '2024-01-02T00:00:00.000Z' }, undefined]);
  });

  test('may be a folder, in which the later change counts and damage is told', async () => {
    const folder = folderWith({
      'npm/all.zip': zipOf([dated('A', 1), dated('B', 2)]),
      'newer/B.json': JSON.stringify({ id: 'B', modified: '2024-02-01T00:00:00Z', withdrawn: '2024-02-01T00:00:00Z' }),
      'vulns/P.yaml': yaml(advisory('P', 'PyPI', 'A_B', before('1.10'))),
      'package.json': '{}',
      'cut.zip': zipOf([dated('C', 1)]).subarray(0, 90),
    });
    const { lookups, damage } = await lookUpOffline(folder, QUERIES, signal);
    expect(outcomes(lookups)).toEqual(['A', '', 'P']);
    expect(damage).toMatch(/^1 file of the dump cannot be read, such as cut.zip/);
  });
});
