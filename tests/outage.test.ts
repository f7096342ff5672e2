import { afterAll, beforeAll, expect, test } from 'vitest';
import { startLocalDeployment } from '../cli/local-deployment.ts';
import { CodeatlasError } from '../contracts/errors.ts';
import { OPERATIONS } from '../contracts/operations/registry.ts';
import { createQuery } from '../services/query/service.ts';
import { QUESTIONS, steady } from './testing/examples.ts';
import { folderWith, repositoryWith, SHOP } from './testing/folders.ts';

const MOST_TRIES = 15;

const folder = repositoryWith(SHOP);
const questions = OPERATIONS.filter(({ name, scope, service }) => {
  const { refuses, before, varies } = QUESTIONS[name] ?? { varies: true };
  return service === 'query' && scope === 'read' && !refuses && !before && !varies;
});

let deployment;
beforeAll(async () => {
  deployment = await startLocalDeployment({ home: folderWith({}, 'home'), watch: 'auto' });
  await deployment.call('index_repository', { path: folder }, { folder });
});
afterAll(() => deployment?.close());

/** A query service with nothing remembered, whose store fails its call of this number. */
function queryFailingAt(failing) {
  let calls = 0;
  const faulty = (part) =>
    new Proxy(part, {
      get(target, name) {
        if (name === 'records') return faulty(target.records);
        if (name === 'derived') return (id) => faulty(target.derived(id));
        if (typeof target[name] !== 'function') return target[name];
        return async (...given) => {
          if (++calls === failing) throw new CodeatlasError('unavailable', 'The store is down.');
          if (name !== 'read') return target[name](...given);
          return target.read(given[0], (graph) => given[1](faulty(graph)));
        };
      },
    });
  const call = createQuery({ bus: deployment.bus, store: faulty(deployment.store) });
  return {
    callsMade: () => calls,
    recover: () => (failing = 0),
    ask: ({ name, render }) => call(name, QUESTIONS[name].input, { folder }).then((answer) => steady(render(answer))),
  };
}

test.each(questions)('$name is whole or refused, wherever the store fails, and whole afterwards', async (operation) => {
  const sound = queryFailingAt(Infinity);
  const whole = await sound.ask(operation);
  const step = Math.ceil(sound.callsMade() / MOST_TRIES);
  for (let failing = 1; failing <= sound.callsMade(); failing += step) {
    const { ask, recover } = queryFailingAt(failing);
    const answer = await ask(operation).catch(({ code }) => code);
    expect(['unavailable', whole], `when call ${failing} fails`).toContain(answer);
    recover();
    expect(await ask(operation), `after call ${failing} failed`).toBe(whole);
  }
});
