import http from 'k6/http';

const SAMPLE_SIZE = 2000;
const PAGE_BYTES = 4_000_000;
const MAX_PAGES = 100;
const SYMBOL_TYPES = ['Class', 'Function', 'Method'];

/**
 * Draws ids from the repository's export. Each of `symbols` is as likely as any other, while `called` is drawn from
 * the calls, so that much-used symbols, whose answers cost the most, come up the most.
 */
export function drawSample({ urls, token, repo }) {
  const call = (operation, input) => {
    const response = http.post(`${urls.API_URL}/v1/${operation}`, JSON.stringify(input), {
      headers: { Authorization: `Bearer ${token}` },
    });
    if (response.status !== 200) throw new Error(`${operation} failed: ${response.error || response.body}`);
    return response;
  };
  const name = repo ?? call('list_repos', {}).json('repositories.0.name');
  if (!name) throw new Error('The platform has no repository to ask about.');

  const symbols = new Set();
  const targets = [];
  for (let page = 0, cursor; page === 0 || (cursor && page < MAX_PAGES); page++) {
    const response = call('export_graph', { repo: name, budget: PAGE_BYTES, cursor });
    // Selectors run outside JavaScript, which k6 interprets slowly.
    for (const type of SYMBOL_TYPES) for (const id of response.json(`rows.#(type=="${type}")#.id`)) symbols.add(id);
    for (const [from, to] of response.json('rows.#(type=="CALLS")#.[from,to]')) if (from !== to) targets.push(to);
    cursor = response.json('next_cursor');
  }
  // Test cases and route handlers are named by a title, which nobody would type.
  const isNamed = (id) => symbols.has(id) && /::[\w.]*[A-Za-z]{4}\w*$/.test(id);
  const sample = { repo: name, symbols: spread([...symbols].filter(isNamed)), called: spread(targets.filter(isNamed)) };
  if (sample.called.length === 0) throw new Error(`${name} has no calls to ask about.`);
  console.info(`Asking about ${new Set([...sample.symbols, ...sample.called]).size} symbols of ${name}.`);
  return sample;
}

function spread(items) {
  const length = Math.min(items.length, SAMPLE_SIZE);
  return Array.from({ length }, (_, index) => items[Math.floor((index * items.length) / length)]);
}
