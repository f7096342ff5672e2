import { spread } from '../repositories.mjs';

export function historyInputs(_product, { functions, files }) {
  const traceOf = ({ path, start, name }) =>
    path.endsWith('.py')
      ? `Traceback (most recent call last):\n  File "/app/${path}", line ${start}, in ${name}\nValueError: no`
      : `Error: no\n    at ${name} (/app/${path}:${start}:1)`;
  return {
    get_history: (n) => ({ target: spread(files, n) }),
    get_owner: (n) => ({ target: spread(files, n) }),
    route_incident: (n) => ({ trace: traceOf(spread(functions, n)) }),
  };
}
