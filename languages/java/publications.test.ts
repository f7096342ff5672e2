import { expect, test } from 'vitest';
import { resolveExports } from '../linker/exports.ts';
import { publicationsIn } from '../publications.ts';
import { loadJavaExtractor } from './extract.ts';
import { readManifest } from './manifests.ts';

const POM = `<project>
  <parent><groupId>com.example</groupId><artifactId>parent</artifactId></parent>
  <!-- <artifactId>old</artifactId> -->
  <artifactId>mail</artifactId>
  <dependencies><dependency><artifactId>junit</artifactId></dependency></dependencies>
</project>`;
const PATH = 'mail/src/main/java/com/example/mail/Mailer.java';
const SOURCE = `package com.example.mail;
  public class Mailer { private Receipt last; public Receipt last() {} public Receipt send(String to) {}
    public record Receipt(String id) {} }`;

test("a module publishes the packages of its product, and others' uses lead to its symbols", async () => {
  const extract = await loadJavaExtractor();
  const { facts, scopes } = await extract(SOURCE, 'Mailer.java');
  const records = [
    { path: 'mail/pom.xml', manifest: JSON.stringify(readManifest(POM, 'pom.xml')) },
    { path: PATH, scopes },
    { path: 'mail/src/test/java/com/example/checks/MailerTest.java' },
  ];
  const files = new Map(records.map((record) => [record.path, { ...record, status: 'indexed' }]));
  const publications = await publicationsIn(files, 'post');
  expect(publications).toMatchObject([{ module: 'java:com.example.mail', distribution: 'com.example:mail' }]);

  const source = {
    files,
    loadFacts: async (wanted) => wanted.map(() => facts),
    extractFacts: async (fileName, text) => (await extract(text, fileName)).facts,
  };
  const names = ['Mailer(new).send().id', 'Mailer(new).last', 'Mailer.Receipt'];
  const resolved = await resolveExports(
    source,
    publications[0],
    names.map((name) => `java:com.example.mail#${name}`),
  );
  expect(resolved.map(({ symbols }) => symbols)).toEqual([
    [`${PATH}::Mailer.Receipt.id`],
    [`${PATH}::Mailer.last`],
    [`${PATH}::Mailer.Receipt`],
  ]);
});
