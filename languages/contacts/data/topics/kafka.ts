import { TOPIC_GAP } from '../../../../contracts/data-contacts.ts';
import type { CallRule, Framework } from '../../framework.ts';
import { itemsOf, memberOf, type Value } from '../../values.ts';
import { namesIn, namesOrGap, published, subscribed } from './names.ts';

const IN_NODE = String.raw`^(?:kafkajs|@confluentinc/kafka-javascript)\..*`;
const IN_PYTHON = String.raw`^(?:kafka|aiokafka|confluent_kafka)\.`;

/** kafkajs, kafka-python, confluent-kafka and aiokafka. */
export const kafka: Framework = {
  calls: [
    rule(IN_NODE, ['send', 'sendBatch'], (call) => {
      const records = [call.argument(0), ...itemsOf(memberOf(call.argument(0), 'topicMessages'))];
      return published('kafka', records.flatMap(topicsOf).flatMap(namesIn));
    }),
    rule(IN_NODE, ['subscribe'], (call) => subscribed('kafka', topicsOf(call.argument(0)).flatMap(namesOrGap))),
    rule(`${IN_PYTHON}.*Producer.*`, ['send', 'send_and_wait', 'produce'], (call) =>
      published('kafka', namesIn(call.argument(0, 'topic'))),
    ),
    rule(`${IN_PYTHON}.*`, ['send_batch'], (call) => published('kafka', namesIn(call.argument(1, 'topic')))),
    rule(`${IN_PYTHON}.*`, ['subscribe'], (call) => {
      const topics = namesOrGap(call.argument(0, 'topics'));
      const patterns = [...namesOrGap(call.argument(1, 'pattern')), ...topics.filter((name) => name.startsWith('^'))];
      return subscribed('kafka', [...topics.filter((name) => !name.startsWith('^')), ...patterns.flatMap(globOf)]);
    }),
    {
      names: ['KafkaConsumer', 'AIOKafkaConsumer'],
      origin: new RegExp(`${IN_PYTHON}.*KafkaConsumer$`),
      find: (call) =>
        subscribed(
          'kafka',
          Array.from({ length: call.count }, (_, position) => namesOrGap(call.argument(position))).flat(),
        ),
    },
  ],
};

function rule(start: string, names: string[], find: CallRule['find']): CallRule {
  return { names, origin: new RegExp(`${start}\\.(?:${names.join('|')})$`), find };
}

function topicsOf(options: Value): Value[] {
  return [memberOf(options, 'topic'), memberOf(options, 'topics')];
}

/** Only a regular expression of plain text and `.*` is understood. */
function globOf(pattern: string): string[] {
  const glob = pattern
    .replace(/^\^|\$$/g, '')
    .replace(/\\+\./g, '\0')
    .replace(/\.[*+]/g, '*')
    .replaceAll('\0', '.');
  return /^[\w.*-]+$/.test(glob) ? [glob] : [TOPIC_GAP];
}
