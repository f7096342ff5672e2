import Fastify from 'fastify';
import { connect } from 'nats';
import { subscribe } from './subscriptions.js';

const app = Fastify({ logger: true });
app.get('/health', async () => ({ ok: true }));

subscribe(await connect({ servers: process.env.NATS_URL }));
await app.listen({ port: 3000, host: '0.0.0.0' });
