import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { express } from '../../../languages/contacts/http/express.ts';
import { indexedOrganisation, seeing } from './testing/organisation.ts';

const serving = (...paths) =>
  `const app = require('express')();\n${paths.map((path) => `app.all('${path}', (q, r) => r.end());\n`).join('')}`;

const { add, write, json, text, consumers } = indexedOrganisation({
  users: {
    'app.js': `${serving('/', '/v1/me', '/v1/ky', '/v1/got', '/v1/agent', '/v1/aio', '/v1/urllib', '/v1/httpx')}
      app.get('/v1/user', h); app.delete('/v1/user', h); require('./more')(app);`,
    'more.js': `module.exports = function (app) { app.route('/login').post(h); };`,
  },
  web: {
    'server.js': serving('/repos', '/v1/me', '/hooked'),
    'setup.ts': `import axios from 'axios'; import { client } from './client';
      axios.defaults.baseURL = 'https://api.github.com';
      client.defaults.baseURL = process.env.USERS_URL + '/v1';`,
    'client.ts': `import axios from 'axios'; export const client = axios.create();`,
    'calls.ts': `import axios from 'axios'; import ky from 'ky'; import got from 'got'; import agent from 'superagent';
      import { client } from './client';
      axios.get('/repos');
      client.get('/me');
      ky.create({ prefixUrl: 'http://users/v1' }).get('ky');
      got('http://users/v1/got');
      agent.post('http://users/v1/agent');
      function remove() { const options = {}; options.method = 'DELETE'; fetch('http://users/v1/user', options); }
      function moved() { const url = new URL('http://users/'); url.pathname = where(); fetch(url); }
      const hooked = axios.create(); hooked.interceptors.request.use((config) => { config.baseURL = 'https://example.com'; });
      hooked.get('/hooked');`,
  },
  billing: {
    'calls.py': `import aiohttp, httpx, urllib.request
aiohttp.ClientSession("http://users").get("/v1/aio")
urllib.request.urlopen("http://users/v1/urllib")
client = httpx.Client()
client.base_url = "http://users/v1"
client.get("/httpx")`,
    'books/models.py': `from django.db import models
class Entry(models.Model):
    class Meta:
        abstract = False
        proxy = False`,
    'books/migrations/0001.py': `from django.db import migrations
operations = [
    migrations.CreateModel("Kept", [], options={"managed": True}),
    migrations.CreateModel("Foreign", [], options={"managed": False}),
]`,
    'orm.py': `from sqlalchemy.orm import DeclarativeBase
class Fee(DeclarativeBase):
    __abstract__ = False
    __tablename__ = "fees"`,
    'orm.js': `const { Sequelize } = require('sequelize');
      new Sequelize().define('letter', {}, { freezeTableName: false });
      new Sequelize().define('parcel', {}, { freezeTableName: true });`,
  },
  mailer: {
    'main.ts': `import { Kafka } from 'kafkajs'; import { connect } from 'nats'; import { EventPattern } from '@nestjs/microservices';
      new Kafka().producer().send({ topic: 'mail-wanted' });
      new Kafka().consumer().subscribe({ topics: [/^mail-s.*/] });
      (await connect()).publish('mail.bounced');
      class Mail { @EventPattern('mail-wanted') wanted() {} }`,
  },
});

describe('requests', () => {
  test.each([
    ['web', '/repos', []],
    ['web', '/v1/me', []],
    ['web', '/hooked', []],
    ['users', '/v1/me', ['web calls.ts:4']],
    ['users', '/v1/ky', ['web calls.ts:5']],
    ['users', '/v1/got', ['web calls.ts:6']],
    ['users', '/v1/agent', ['web calls.ts:7']],
    ['users', 'GET /v1/user', []],
    ['users', 'DELETE /v1/user', ['web calls.ts:8']],
    ['users', 'GET /', []],
    ['users', 'POST /login', []],
    ['users', '/v1/aio', ['billing calls.py:2']],
    ['users', '/v1/urllib', ['billing calls.py:3']],
    ['users', '/v1/httpx', ['billing calls.py:6']],
  ])('%s %s is called by %j', async (repo, target, places) => {
    expect(await consumers(target, { repo })).toEqual(places.map((place) => `${place} request`));
  });

  test('an assigned base holds at the level metadata too', async () => {
    expect(await consumers('/repos', { repo: 'web' }, seeing({ web: 'metadata' }))).toEqual([]);
  });

  test('an impact names the requests that it could not read', async () => {
    expect(await text('get_impact', { repo: 'users', target: 'app.js' })).toContain(
      'Could not tell for requests whose URL is unknown (1): web//calls.ts:9',
    );
  });
});

describe('subscriptions', () => {
  test('one that cannot be read leaves the topics of its broker open, and no others', async () => {
    const note = 'Could not tell for subscriptions whose topic is unknown (1): mailer//main.ts:3';
    expect(await text('find_consumers', { target: 'topic:mail-wanted' })).toContain(note);
    expect(await text('get_impact', { repo: 'mailer', target: 'topic:mail-wanted' })).toContain(note);
    expect(await text('find_consumers', { target: 'topic:mail.bounced' })).toContain('No consumers.');
  });

  test('a NestJS pattern may be on any broker', async () => {
    expect(await consumers('topic:mail-wanted')).toEqual(['mailer main.ts:5 subscription?']);
  });
});

test('an option that is false is off', async () => {
  const surface = await text('get_api_surface', { repo: 'billing', only: 'tables' });
  expect(surface.match(/(?<=^defines )\w+/gm).sort()).toEqual([
    'books_entry',
    'books_kept',
    'fees',
    'letters',
    'parcel',
  ]);
});

test('a key that an applied diff has removed leads to its former consumers', async () => {
  await add('stock', { 'app.js': serving('/levels', '/counts') });
  await add('shop', { 'a.js': `function load() { fetch('http://stock/counts'); }` });
  write('stock', { 'app.js': serving('/levels') });
  const diff = `--- a/app.js\n+++ b/app.js\n@@ -2,2 +2,1 @@\n app.all('/levels', (q, r) => r.end());\n-app.all('/counts', (q, r) => r.end());\n`;
  expect(await text('get_impact', { repo: 'stock', diff })).toMatch(
    /^shop a\.js:1 load calls endpoint \* \/counts, which stock app\.js:3 .*no longer serves$/m,
  );
});

test('a rule that fails costs its file alone, and answers name that file', async () => {
  const failing = vi.spyOn(express.calls[2], 'find').mockImplementation(() => {
    throw new TypeError('odd code');
  });
  onTestFinished(() => failing.mockRestore());
  await add('odd', { 'a.js': `require('express')().use(other);`, 'b.js': serving('/sound') });
  const { is_incomplete, notes } = await json('find_consumers', { repo: 'odd', target: '/sound' });
  expect(is_incomplete).toBe(true);
  expect(notes.join('\n')).toMatch(/could not be read \(1\): odd\/\/a\.js/);
});
