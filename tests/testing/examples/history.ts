import { join } from 'node:path';
import { folderWith } from '../folders.ts';

const trace =
  'TypeError: not a number\n    at addTax (/app/dist/price.js:4:11)\n    at Cart.total (/app/dist/cart.js:7:16)\n';
const traceFile = join(folderWith({ 'trace.txt': trace }, 'traces'), 'trace.txt');

export const HISTORY_EXAMPLES = {
  get_history: { input: { target: 'addTax' }, words: ['addTax'], says: '3 lines (2-4)' },
  get_owner: {
    input: { target: 'src', host: 'gitlab' },
    words: ['src', '--host', 'gitlab'],
    says: 'Recent authors:\n',
  },
  route_incident: {
    input: { trace, repo: 'shop' },
    words: [traceFile, '--repo', 'shop'],
    says: 'shop//src/price.ts:2-4 Function addTax',
  },
};
