import { TOPIC_GAP } from '../../../../contracts/data-contacts.ts';
import type { Framework } from '../../framework.ts';
import { literalOf, type Value } from '../../values.ts';
import { namesOrGap, published, subscribed } from './names.ts';

const CLIENT = String.raw`^@nestjs/microservices\.(?:ClientProxyFactory\.create|Client(?!Grpc)\w+)\(\)`;

/** The handlers and clients of NestJS microservices. Their transport is set elsewhere, so they are kept under one for all. */
export const nestMicroservices: Framework = {
  calls: [
    {
      names: ['emit'],
      origin: new RegExp(String.raw`${CLIENT}\.emit$`),
      find: (call) =>
        published(
          'nats',
          patternsOf(call.argument(0)).filter((name) => name !== TOPIC_GAP),
          { isOnAnyBroker: true },
        ),
    },
    {
      names: ['send'],
      origin: new RegExp(String.raw`${CLIENT}\.send$`),
      find: (call) => published('nats', patternsOf(call.argument(0)), { request: true, isOnAnyBroker: true }),
    },
  ],
  decorators: [
    {
      names: ['EventPattern', 'MessagePattern'],
      origin: /^@nestjs\/microservices\.(?:Event|Message)Pattern$/,
      find: (decorator, { id }) =>
        subscribed('nats', patternsOf(decorator.argument(0)), { handler: id, isOnAnyBroker: true }),
    },
  ],
};

/** An object goes over the wire as JSON with its keys in order. */
function patternsOf(pattern: Value): string[] {
  if (pattern.kind !== 'structure') return namesOrGap(pattern);
  const fields = pattern
    .names()
    .sort()
    .map((name) => [name, literalOf(pattern.get(name))]);
  const isKnown = fields.length > 0 && fields.every(([, value]) => value !== undefined);
  return [isKnown ? JSON.stringify(Object.fromEntries(fields)) : TOPIC_GAP];
}
