import { createApp } from './app.js';
import { config } from './config.js';
import { listenForPayments } from './events/payments.js';

await listenForPayments();
createApp().listen(config.port);
