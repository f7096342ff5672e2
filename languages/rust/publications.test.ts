import { expect, test } from 'vitest';
import { resolveExports } from '../linker/exports.ts';
import { publicationsIn } from '../publications.ts';
import { loadRustExtractor } from './extract.ts';
import { readManifest } from './manifests.ts';

const SOURCE = `
  pub mod util { pub fn pad() {} }
  pub struct Client { pub last: Receipt }
  pub struct Receipt { pub id: u8 }
  impl Client { pub async fn connect() -> Result<Self, ()> {} pub fn last(&self) -> &Receipt {} }`;

test("a package publishes its library, and others' uses lead to its symbols", async () => {
  const extract = await loadRustExtractor();
  const { facts, scopes } = await extract(SOURCE, 'lib.rs');
  const records = [
    { path: 'Cargo.toml', manifest: JSON.stringify(readManifest('[package]\nname = "acme-mail"', 'Cargo.toml')) },
    { path: 'src/lib.rs', scopes },
  ];
  const files = new Map(records.map((record) => [record.path, { ...record, status: 'indexed' }]));
  const publications = await publicationsIn(files, 'post');
  expect(publications).toMatchObject([{ module: 'rust:acme_mail', distribution: 'acme-mail' }]);

  const source = {
    files,
    loadFacts: async (wanted) => wanted.map(() => facts),
    extractFacts: async (fileName, text) => (await extract(text, fileName)).facts,
  };
  const names = ['util.pad', 'Client(new).last', 'Client.connect()(await).unwrap().last().id'];
  const resolved = await resolveExports(
    source,
    publications[0],
    names.map((name) => `rust:acme_mail#${name}`),
  );
  expect(resolved.map(({ symbols }) => symbols)).toEqual([
    ['src/lib.rs::pad'],
    ['src/lib.rs::Client.last'],
    ['src/lib.rs::Receipt.id'],
  ]);
});
