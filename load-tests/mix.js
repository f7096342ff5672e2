import { check } from 'k6';
import execution from 'k6/execution';
import { Counter, Trend } from 'k6/metrics';

/** Shares are out of 20. `ask` gives the input, and any text that a real answer must hold. */
const MIX = [
  { share: 3, operation: 'query_codebase', from: 'symbols', ask: ({ words }) => [{ query: words }] },
  { share: 2, operation: 'query_codebase', from: 'called', ask: ({ name }) => [{ query: name }, name] },
  { share: 4, operation: 'get_source', from: 'symbols', ask: ({ id, name }) => [{ ids: [id] }, name] },
  { share: 3, operation: 'get_file_summary', from: 'symbols', ask: ({ path }) => [{ path }, path] },
  { share: 4, operation: 'who_calls', from: 'called', ask: ({ id, path }) => [{ function: id }, path] },
  { share: 2, operation: 'find_references', from: 'called', ask: ({ id, path }) => [{ target: id }, path] },
  { share: 2, operation: 'get_impact', from: 'called', ask: ({ id, name }) => [{ target: id }, name] },
];
const TURNS = MIX.flatMap((kind) => Array(kind.share).fill(kind));
/** Its multiples fall evenly over a range, so the calls differ from each other and are the same in every run. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;
const TIMES = Object.fromEntries(MIX.map(({ operation }) => [operation, new Trend(operation, true)]));
const REAL_ANSWERS = new Counter('real_answers');

export function optionsFor({ rate, seconds }) {
  return {
    scenarios: {
      calls: {
        executor: 'constant-arrival-rate',
        rate,
        duration: `${seconds}s`,
        preAllocatedVUs: Math.min(rate * 2, 200),
        gracefulStop: '30s',
      },
    },
    thresholds: {
      'http_req_duration{scenario:calls}': ['p(95)<100'],
      http_req_failed: ['rate==0'],
      checks: ['rate==1'],
      // A server that falls behind must not pass by being sent less, nor a call by ending before its check.
      dropped_iterations: ['count==0'],
      real_answers: [`count>=${rate * seconds}`],
    },
    summaryTrendStats: ['med', 'p(95)', 'p(99)', 'max'],
    setupTimeout: '5m',
    maxRedirects: 0,
  };
}

/** Makes this iteration's call. `answerOf` gives the text of a response that found something, and else nothing. */
export function callNext(sample, send, answerOf) {
  const iteration = execution.scenario.iterationInTest;
  // Seven steps through the turns interleave the operations.
  const { operation, from, ask } = TURNS[(iteration * 7) % TURNS.length];
  const id = sample[from][Math.floor(((iteration * GOLDEN_RATIO) % 1) * sample[from].length)];
  const [input, mention = ''] = ask(partsOf(id));

  const response = send(operation, { ...input, repo: sample.repo });
  TIMES[operation].add(response.timings.duration);
  const isReal = response.status === 200 && answerOf(response)?.includes(mention) === true;
  if (check(isReal, { 'the answer is real': Boolean })) REAL_ANSWERS.add(1);
  else {
    console.error(`${operation} ${JSON.stringify(input)}: ${(response.body ?? response.error).slice(0, 300)}`);
  }
}

function partsOf(id) {
  const [path, qualifiedName] = id.split('::');
  const words = qualifiedName.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g).slice(-6);
  return { id, path, name: qualifiedName.split('.').pop(), words: words.join(' ').toLowerCase() };
}
