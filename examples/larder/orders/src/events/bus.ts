import { connect, JSONCodec, type NatsConnection } from 'nats';
import { config } from '../config.js';

export enum Topic {
  OrderPlaced = 'orders.placed',
  OrderCancelled = 'orders.cancelled',
}

const codec = JSONCodec();
let connection: NatsConnection | undefined;

export async function bus(): Promise<NatsConnection> {
  return (connection ??= await connect({ servers: config.natsUrl }));
}

export async function publish(topic: Topic, event: object): Promise<void> {
  (await bus()).publish(topic, codec.encode(event));
}
