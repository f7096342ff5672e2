export function historyInputs({ functionAt, fileAt }) {
  const traceOf = ({ path, start, name }) =>
    path.endsWith('.py')
      ? `Traceback (most recent call last):\n  File "/app/${path}", line ${start}, in ${name}\nValueError: no`
      : `Error: no\n    at ${name} (/app/${path}:${start}:1)`;
  return {
    get_history: (n) => ({ target: fileAt(n) }),
    'get_history of a function': (n) => ({ target: functionAt(n).id }),
    'get_history of all': () => ({}),
    get_owner: (n) => ({ target: fileAt(n) }),
    route_incident: { input: (n) => ({ trace: traceOf(functionAt(n)) }), says: /\/\/\S+:\d+/ },
  };
}
