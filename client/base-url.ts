import { CodeatlasError } from '../contracts/errors.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The URL without a closing slash, if a token may be sent there. A bad one is not quoted: it may hold a password. */
export function baseUrlOf(given: string | URL, allowPlainHttp: boolean): string {
  const url = URL.canParse(String(given)) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    const example = 'https://atlas.example.com, without a user, password or query';
    throw new CodeatlasError('invalid_input', `The server's URL must look like ${example}.`);
  }
  if (url.protocol === 'http:' && !allowPlainHttp && !LOOPBACK.test(url.hostname)) {
    const ways = 'set CODEATLAS_ALLOW_PLAIN_HTTP=true (in a program, allowPlainHttp)';
    throw new CodeatlasError('invalid_input', `The token would go to ${url.host} unencrypted. Use https, or ${ways}.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}
