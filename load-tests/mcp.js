// k6 run --no-usage-report -e API_URL=http://127.0.0.1:7420 -e MCP_URL=http://127.0.0.1:7421 -e TOKEN=... load-tests/mcp.js
// The HTTP API serves only the sample, before the calls begin.
import http from 'k6/http';
import { callNext, optionsFor } from './mix.js';
import { drawSample } from './sample.js';
import { settingsFrom } from './settings.js';

/** How the line under an answer's header starts or goes on when nothing was found. */
const NOTHING_FOUND = /^(No |Nothing |Cannot answer )| is ambiguous: |: no (resolved )?(calls|references) found/;

const settings = settingsFrom(__ENV, ['API_URL', 'MCP_URL']);
const headers = {
  Authorization: `Bearer ${settings.token}`,
  'Content-Type': 'application/json',
  Accept: 'application/json, text/event-stream',
  'MCP-Protocol-Version': '2025-11-25',
};

export const options = optionsFor(settings);
export const setup = () => drawSample(settings);
export default (sample) => callNext(sample, send, answerOf);

/** The gateway keeps no session, so a call needs no handshake. */
function send(name, input) {
  const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
  return http.post(`${settings.urls.MCP_URL}/mcp`, JSON.stringify(message), { headers });
}

function answerOf({ body }) {
  const { result } = JSON.parse(/^data: (.+)$/m.exec(body)?.[1] ?? body);
  if (!result || result.isError) return undefined;
  const { text } = result.content[0];
  return NOTHING_FOUND.test(text.split('\n')[1]) ? undefined : text;
}
