import type { Framework } from '../../framework.ts';
import { namesOrGap, subscribed } from './names.ts';

/** The handlers of NestJS microservices. Their transport is set elsewhere, so they are kept under one for all. */
export const nestMicroservices: Framework = {
  decorators: [
    {
      names: ['EventPattern', 'MessagePattern'],
      origin: /^@nestjs\/microservices\.(?:Event|Message)Pattern$/,
      find: (decorator, { id }) =>
        // A pattern that is an object is no topic's name.
        decorator.argument(0).kind === 'structure'
          ? []
          : subscribed('nats', namesOrGap(decorator.argument(0)), { handler: id, isOnAnyBroker: true }),
    },
  ],
};
