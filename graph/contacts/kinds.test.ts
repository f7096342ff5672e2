import { describe, expect, test } from 'vitest';
import { configKeys } from './config/kind.ts';
import { tables } from './tables/kind.ts';
import { topics } from './topics/kind.ts';

const provides = (name, detail = {}, path = 'a.ts') => ({ name, role: 'provides', detail, path });
const consumes = (name, detail = {}, path = 'a.ts') => ({ name, role: 'consumes', detail, path });

/** Each connection as `provider>consumer`, with a `?` when it is heuristic. */
async function connected(kind, repositories, label = (end) => end.repository) {
  const parties = await Promise.all(
    Object.entries(repositories).map(async ([name, written]) => {
      const contacts = written.map((each) => ({ type: kind.type, symbol: each.path, lines: [1], ...each }));
      return { repository: { name }, ...(await kind.compose(contacts, {})) };
    }),
  );
  return kind
    .connect(parties)
    .map(({ provider, consumer, certain }) => `${label(provider)}>${label(consumer)}${certain ? '' : '?'}`)
    .join(' ');
}

describe('topics', () => {
  test.each([
    ['nats:a.b', 'nats:a.b', 'p>s'],
    ['nats:a.b', 'kafka:a.b', ''],
    ['nats:a.b', 'nats:a.*', 'p>s'],
    ['nats:a.b.c', 'nats:a.*', ''],
    ['nats:a.b.c', 'nats:a.>', 'p>s'],
    ['nats:a', 'nats:a.>', ''],
    ['nats:a.{}.c', 'nats:a.*.c', 'p>s'],
    ['nats:a.{}', 'nats:a.b', 'p>s?'],
    ['nats:a.{}', 'nats:{}.b', ''],
    ['kafka:log.app.x', 'kafka:log.*', 'p>s'],
    ['kafka:{}-orders', 'kafka:eu-orders', 'p>s?'],
    ['amqp-route:x/a', 'amqp-route:x/a.#', 'p>s'],
    ['amqp-route:x/a.b.c', 'amqp-route:x/#.c', 'p>s'],
    ['amqp-route:x/a', 'amqp-route:y/a', ''],
    ['amqp-route:x/a', 'amqp-route:x/b', ''],
    ['amqp-route:x/a', 'amqp-queue:a', ''],
  ])('%s and %s', async (published, subscribed, expected) => {
    expect(await connected(topics, { p: [provides(published)], s: [consumes(subscribed)] })).toBe(expected);
  });

  test('a fanout ignores keys, and a binding leads on to the readers of its queue', async () => {
    const repositories = {
      p: [provides('amqp-route:x/a')],
      setup: [provides('amqp-exchange:x/fanout'), consumes('amqp-route:x/b', { queue: 'q' })],
      s: [consumes('amqp-queue:q')],
    };
    expect(await connected(topics, repositories)).toBe('p>s');
  });

  test('a test is no publisher to other repositories', async () => {
    expect(await connected(topics, { p: [provides('nats:a', {}, 'a.test.ts')], s: [consumes('nats:a')] })).toBe('');
  });
});

test.each([
  ['.env.example', {}, 'api/a.ts web/a.ts'],
  ['api/Dockerfile', {}, 'api/a.ts'],
  ['docker/Dockerfile', {}, 'api/a.ts web/a.ts'],
  ['ops/compose.yaml', { names: ['front'], folder: '../web' }, 'web/a.ts'],
  ['k8s/api.yaml', { names: ['api-config'] }, 'api/a.ts'],
  ['k8s/other.yaml', { names: ['other'] }, 'main.py'],
  ['compose.yaml', { names: ['postgres'] }, 'api/a.ts? web/a.ts?'],
])('a config key in %s', async (path, detail, readers) => {
  const repositories = {
    shop: [provides('PORT', detail, path), consumes('PORT', {}, 'api/a.ts'), consumes('PORT', {}, 'web/a.ts')],
    other: [consumes('PORT', {}, 'main.py')],
  };
  expect((await connected(configKeys, repositories, (end) => end.path)).replaceAll(`${path}>`, '')).toBe(readers);
});

describe('tables', () => {
  const creates = (name) => provides(name, { action: 'create' });
  const models = (name) => provides(name, { action: 'model' });
  const reads = (name) => consumes(name, { action: 'read' });
  test.each([
    ['each creates its own', { a: [creates('users')], b: [creates('users'), reads('users')] }, 'b>b'],
    ['each has a model', { a: [models('stock')], b: [models('stock')] }, ''],
    ['one only reads', { a: [creates('stock')], b: [reads('stock')] }, 'a>b'],
    ['one reads a common name', { a: [creates('users')], b: [reads('users')] }, 'a>b?'],
    ['one has a model', { a: [creates('stock')], b: [models('stock')] }, 'a>b?'],
    ['one has a model of a common name', { a: [creates('users')], b: [models('users')] }, ''],
    ['one has a database of its own', { a: [creates('stock')], b: [creates('bins'), reads('stock')] }, 'a>b?'],
    ['two could be meant', { a: [creates('stock')], b: [creates('stock')], c: [reads('stock')] }, 'a>c? b>c?'],
    [
      'a use names only the model',
      { a: [provides('crates', { action: 'model', model: 'box' }), consumes('box', { action: 'read', model: 'box' })] },
      'a>a',
    ],
  ])('%s', async (_, repositories, expected) => {
    expect(await connected(tables, repositories)).toBe(expected);
  });
});
