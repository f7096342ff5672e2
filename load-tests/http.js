// k6 run --no-usage-report -e API_URL=http://127.0.0.1:7420 -e TOKEN=... load-tests/http.js
import http from 'k6/http';
import { callNext, optionsFor } from './mix.js';
import { drawSample } from './sample.js';
import { settingsFrom } from './settings.js';

const settings = settingsFrom(__ENV, ['API_URL']);
const headers = { Authorization: `Bearer ${settings.token}`, 'Content-Type': 'application/json' };

export const options = optionsFor(settings);
export const setup = () => drawSample(settings);
export default (sample) => callNext(sample, send, answerOf);

function send(operation, input) {
  return http.post(`${settings.urls.API_URL}/v1/${operation}`, JSON.stringify(input), { headers });
}

function answerOf(response) {
  return !response.json('miss') && response.json('page.total') > 0 ? response.body : undefined;
}
