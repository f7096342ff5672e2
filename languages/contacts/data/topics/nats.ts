import type { CallRule, Finding, Framework } from '../../framework.ts';
import { type Call, either, memberOf, stepOf } from '../../values.ts';
import { inCalls } from '../written.ts';
import { handledBy, namesIn, namesOrGap, published, subscribed } from './names.ts';

const LIBRARY = String.raw`^(?:nats|@nats-io/[\w-]+)\..*\.`;
const CONSUMERS = new RegExp(`${LIBRARY}consumers$`);
const FILTERS = ['filter_subject', 'filter_subjects', 'filterSubjects'];

/** nats.js and nats-py, with JetStream. */
export const nats: Framework = {
  mayBeKey: /^[a-z][\w-]*(?:\.(?:[a-z][\w-]*|[*>#]))+\.?$/,
  calls: [
    rule(['publish', 'publish_async'], (call) => published('nats', subjectOf(call))),
    rule(['request', 'requestMany'], (call) => published('nats', subjectOf(call), { request: true })),
    rule(['subscribe', 'pullSubscribe', 'pull_subscribe'], (call) => {
      const callback = either([call.keyword('cb'), memberOf(call.argument(1), 'callback')]);
      return subscribed('nats', namesOrGap(call.argument(0, 'subject')), handledBy(callback));
    }),
    rule(['add_consumer'], consumerOf),
  ],
  files: [
    {
      names: ['consumers'],
      find: (file) => inCalls(file, ['add', 'get'], (call) => (stepOf(call.callee, CONSUMERS) ? consumerOf(call) : [])),
    },
  ],
};

function rule(names: string[], find: CallRule['find']): CallRule {
  return { names, origin: new RegExp(`${LIBRARY}(?:${names.join('|')})$`), find };
}

function consumerOf(call: Call): Finding[] {
  const config = call.argument(1, 'config');
  const options = config.kind === 'outside' && config.call ? config.call : call;
  const filters = FILTERS.flatMap((name) => [memberOf(config, name), options.keyword(name)]);
  return subscribed('nats', filters.flatMap(namesIn));
}

function subjectOf(call: Call): string[] {
  return namesIn(call.argument(0, 'subject'));
}
