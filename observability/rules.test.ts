import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { folderWith } from '../tests/testing/folders.ts';
import { lacks, outputOf } from '../tests/testing/programs.ts';

const promtool = (...args) => outputOf('promtool', args, { cwd: import.meta.dirname });
const read = (path) => parse(readFileSync(join(import.meta.dirname, path), 'utf8'));

describe.skipIf(lacks(['promtool'], "The check of Prometheus's files"))('promtool', () => {
  test('accepts prometheus.yml', async () => {
    expect(await promtool('check', 'config', 'prometheus/prometheus.yml')).toMatch(/SUCCESS: \d+ rules found/);
  });

  // Debian builds Prometheus without discovery for Kubernetes.
  test('accepts kubernetes.yml, apart from its discovery', async () => {
    const { scrape_configs } = read('prometheus/kubernetes.yml');
    delete scrape_configs[0].kubernetes_sd_configs;
    const folder = folderWith({ 'config.yml': stringify({ scrape_configs }) });
    expect(await promtool('check', 'config', join(folder, 'config.yml'))).toContain('SUCCESS');
  });

  test('sees each alert stay quiet and then fire', async () => {
    const alerts = read('prometheus/alerts.yml').groups.flatMap(({ rules }) => rules.map(({ alert }) => alert));
    expect(read('alerts.test.yml').tests.map(({ name }) => name)).toEqual(alerts);
    expect(await promtool('test', 'rules', 'alerts.test.yml')).toContain('SUCCESS');
  });
});
