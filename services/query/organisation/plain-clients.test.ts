import { expect, test } from 'vitest';
import { indexedOrganisation, seeing } from './testing/organisation.ts';

const { text, consumers } = indexedOrganisation({
  users: {
    'app.js': `const app = require('express')();
      app.get('/url', h); app.get('/options', h); app.post('/options', h); app.put('/both', h); app.get('/both', h);
      app.get('/wrapped', h); app.get('/undici', h); app.get('/other', h); app.get('/unused', h);
      app.post('/xhr', h); app.get('/xhr', h); app.post('/beacon', h); app.get('/stream', h); app.put('/ajax', h); app.get('/kept', h);
      app.get('/made', h); app.get('/replaced', h);`,
    'handlers.ts': `import { EventPattern, MessagePattern } from '@nestjs/microservices';
      export class Handlers {
        @MessagePattern({ role: 'user', cmd: 'find' }) find() {}
        @EventPattern('user.joined') joined() {}
        @EventPattern('user.left') left() {}
      }`,
  },
  web: {
    'calls.ts': `import http, { request } from 'node:http'; import * as https from 'https'; import * as undici from 'undici';
      https.get('https://users/url', (response) => response.resume());
      request({ hostname: 'users', port: 80, path: '/options?all=1', method: 'POST' }).end();
      http.request(new URL('http://users/both'), { method: 'PUT' }, () => {});
      const load = (path: string) => http.get({ host: process.env.USERS_HOST, path });
      load('/wrapped');
      undici.request('http://users/undici');
      new http.ClientRequest({ host: 'users', path: '/made' });
      http.get('http://users/', { host: 'users', path: '/replaced' });`,
    'client.ts': `import { ClientProxy } from '@nestjs/microservices';
      export class Client {
        constructor(private readonly proxy: ClientProxy) {}
        find() { return this.proxy.send({ cmd: 'find', role: 'user' }, 1); }
        join() { this.proxy.emit('user.joined', 1); }
      }`,
  },
  page: {
    'a.js': `const request = new XMLHttpRequest(); request.open('POST', 'http://users/xhr');
      navigator.sendBeacon('http://users/beacon');
      new window.EventSource('http://users/stream');
      $.ajax({ url: 'http://users/ajax', type: 'PUT' }); $.getJSON('http://users/xhr');`,
    'b.js': `pool.add(new XMLHttpRequest()); pool.take().open('GET', 'http://users/kept');`,
  },
  legacy: { 'a.js': `require('needle').get('http://users/other');` },
  vague: {
    'a.ts': `import http from 'node:http'; import { ClientProxyFactory } from '@nestjs/microservices';
      http.request(settings());
      ClientProxyFactory.create({}).send(pattern(), 1);`,
  },
});
const beside = (...names) => seeing(Object.fromEntries(['users', ...names].map((name) => [name, 'code'])));

test.each([
  ['GET /url', [2]],
  ['POST /options', [3]],
  ['GET /options', []],
  ['PUT /both', [4]],
  ['GET /both', []],
  ['GET /wrapped', [6]],
  ['GET /undici', [7]],
  ['GET /made', [8]],
  ['GET /replaced', [9]],
])('%s is requested through Node on the lines %j', async (target, lines) => {
  expect(await consumers(target, { repo: 'users' })).toEqual(lines.map((line) => `web calls.ts:${line} request`));
});

test.each([
  ['POST /xhr', 1],
  ['POST /beacon', 2],
  ['GET /stream', 3],
  ['PUT /ajax', 4],
  ['GET /xhr', 4],
])('%s is requested through a global of the browser on line %i', async (target, line) => {
  expect(await consumers(target, { repo: 'users' })).toEqual([`page a.js:${line} request`]);
});

test.each(['topic:user.left', 'user.left', 'topic:user.joined'])('%s is found from its subscriber', async (target) => {
  const answer = await text('find_consumers', { repo: 'users', target });
  expect(answer).toContain('handlers.ts');
  expect(answer).toContain('users is not seen to provide it.');
});

test('a NestJS client meets the handler of its pattern, once', async () => {
  expect(await consumers('web//client.ts::Client.join')).toEqual(['users handlers.ts:4 subscription?']);
  const { length } = (await text('get_impact', { repo: 'users', target: 'Handlers.find' })).match(/web client\.ts:4/g);
  expect(length).toBe(1);
});

test('a client that is not read, or whose target is unknown, leaves the answer open', async () => {
  const answer = (target, name) => text('find_consumers', { repo: 'users', target }, beside(name));
  expect(await answer('GET /other', 'legacy')).toContain('not seen to use it (1): legacy//a.js');
  expect(await answer('GET /kept', 'page')).toContain('not seen to use it (1): page//b.js');
  expect(await answer('GET /unused', 'legacy')).toContain('No consumers.');
  expect(await answer('GET /unused', 'vague')).toContain('requests whose URL is unknown (1): vague//a.ts:2');
  expect(await answer('Handlers.find', 'vague')).toContain('requests whose topic is unknown (1): vague//a.ts:3');
});

test('a request uses its responder, and an event does not use its subscriber', async () => {
  expect(await consumers('Handlers.find', { repo: 'users' })).toEqual(['web client.ts:4 request?']);
  expect(await consumers('Handlers.joined', { repo: 'users' })).toEqual([]);
});
