const LOOPBACK = /^(http:\/\/(?:127\.0\.0\.1|\[::1\]):\d+)(?:\/|\/mcp)?$/;

/** Reads k6's variables. A load test must not be able to hurt a shared server, or to run without end. */
export function settingsFrom(env, addresses) {
  if (!env.TOKEN)
    throw new Error('TOKEN must hold a token of the platform. It needs the scope read, and calls enough for the rate.');
  return {
    urls: Object.fromEntries(addresses.map((name) => [name, loopbackUrl(name, env[name])])),
    token: env.TOKEN,
    repo: env.REPO,
    rate: boundedNumber('RATE', env.RATE ?? 200, 1000),
    seconds: boundedNumber('DURATION', env.DURATION ?? 60, 300),
  };
}

function loopbackUrl(name, url = '') {
  const origin = LOOPBACK.exec(url)?.[1];
  if (!origin) throw new Error(`${name} must be on loopback, in the form http://127.0.0.1:7420.`);
  return origin;
}

function boundedNumber(name, text, maximum) {
  const number = Number(text);
  if (Number.isInteger(number) && number >= 1 && number <= maximum) return number;
  throw new Error(`${name} must be a whole number from 1 to ${maximum}.`);
}
