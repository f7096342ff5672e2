import { TOPIC_GAP } from '../../../../contracts/data-contacts.ts';
import type { CallRule, Finding, Framework } from '../../framework.ts';
import { type Call, literalOf, NOTHING, optionsOf, type Outside, stepOf, type Value } from '../../values.ts';
import { handledBy, namesIn, namesOrGap, published, subscribed } from './names.ts';

const AMQPLIB = String.raw`(?:amqplib|amqp-connection-manager)\b`;
const PIKA = String.raw`pika\.`;
const AIO_PIKA = String.raw`aio_pika\.`;
const GIVES_QUEUE = /\.(?:assertQueue|queue_declare|declare_queue|get_queue)\(\)$/;
const GIVES_EXCHANGE = /\.(?:assertExchange|declare_exchange|get_exchange)\(\)$/;

/** amqplib, pika and aio-pika. */
export const amqp: Framework = {
  calls: [
    rule(AMQPLIB, ['publish'], (call) => publish(call.argument(0), call.argument(1))),
    rule(AMQPLIB, ['sendToQueue'], (call) => published('amqp-queue', queuesIn(call.argument(0)))),
    rule(AMQPLIB, ['consume'], (call) => consume(call.argument(0), call.argument(1))),
    rule(AMQPLIB, ['bindQueue'], (call) => bind(call.argument(0), call.argument(1), call.argument(2))),
    rule(AMQPLIB, ['assertExchange'], (call) => declare(call.argument(0), call.argument(1))),

    rule(PIKA, ['basic_publish'], (call) => publish(call.argument(0, 'exchange'), call.argument(1, 'routing_key'))),
    rule(PIKA, ['basic_consume', 'basic_get', 'consume'], (call) =>
      consume(call.argument(0, 'queue'), call.argument(1, 'on_message_callback')),
    ),
    rule(PIKA, ['queue_bind'], (call) =>
      bind(call.argument(0, 'queue'), call.argument(1, 'exchange'), call.argument(2, 'routing_key')),
    ),
    rule(PIKA, ['exchange_declare'], (call) =>
      declare(call.argument(0, 'exchange'), call.argument(1, 'exchange_type')),
    ),

    rule(AIO_PIKA, ['publish'], (call, { origin, parent }) => {
      const key = call.argument(1, 'routing_key');
      return origin.endsWith('.default_exchange.publish')
        ? published('amqp-queue', queuesIn(key))
        : publish(parent!, key);
    }),
    rule(AIO_PIKA, ['consume', 'iterator'], (call, { parent }) => consume(parent!, call.argument(0, 'callback'))),
    rule(AIO_PIKA, ['bind'], (call, { parent }) =>
      GIVES_EXCHANGE.test(parent!.origin)
        ? []
        : bind(parent!, call.argument(0, 'exchange'), call.argument(1, 'routing_key')),
    ),
    rule(AIO_PIKA, ['declare_exchange'], (call) => declare(call.argument(0, 'name'), call.argument(1, 'type'))),
  ],
};

function rule(library: string, names: string[], find: (call: Call, callee: Outside) => Finding[]): CallRule {
  return { names, origin: new RegExp(`^${library}.*\\.(?:${names.join('|')})$`), find };
}

function publish(exchange: Value, key: Value): Finding[] {
  if (literalOf(exchange) === '') return published('amqp-queue', queuesIn(key));
  // A wrapper with its own exchange leaves the finding to its callers, who know the key.
  return key.kind === 'unknown' && key.isPassed ? [] : published('amqp-route', routesOf(exchange, key));
}

function consume(queue: Value, callback: Value): Finding[] {
  const names = optionsOf(queue)
    .map((option) => nameOf(option, GIVES_QUEUE, 'queue'))
    // The binding of an unnamed queue stands for its reader.
    .flatMap((name) => (literalOf(name) === '' ? [] : namesOrGap(name)));
  return subscribed('amqp-queue', names, handledBy(callback));
}

function bind(queue: Value, exchange: Value, pattern: Value): Finding[] {
  const [name] = queuesIn(queue);
  // Python's clients bind by the queue's own name when they are given no key.
  const routes = routesOf(exchange, pattern.kind === 'nothing' && name ? nameOf(queue, GIVES_QUEUE, 'queue') : pattern);
  return subscribed('amqp-route', routes, { queue: name });
}

function declare(exchange: Value, type: Value): Finding[] {
  const written =
    type.kind === 'outside' ? type.origin.split('.').findLast((part) => part !== 'value') : literalOf(type);
  const known = type.kind === 'nothing' ? 'direct' : written?.toLowerCase();
  return published('amqp-exchange', known ? namesIn(exchange).map((name) => `${name}/${known}`) : []);
}

function routesOf(exchange: Value, key: Value): string[] {
  const names = namesIn(key);
  const keys = names.length > 0 ? names : [key.kind === 'nothing' || literalOf(key) === '' ? '' : TOPIC_GAP];
  return namesIn(nameOf(exchange, GIVES_EXCHANGE, 'exchange')).flatMap((name) => keys.map((each) => `${name}/${each}`));
}

function queuesIn(value: Value): string[] {
  return optionsOf(value).flatMap((option) => namesIn(nameOf(option, GIVES_QUEUE, 'queue')));
}

/** A declaration gives back an object that stands for the name which it was given. */
function nameOf(value: Value, declaration: RegExp, keyword: string): Value {
  const object = optionsOf(value).find(({ kind }) => kind === 'outside');
  if (!object) return value;
  const call = stepOf(object, declaration)?.call;
  const name = call?.argument(0, keyword) ?? NOTHING;
  return name.kind === 'nothing' && call ? call.keyword('name') : name;
}
