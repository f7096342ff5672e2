import { type Client, createClient } from '../../../client/index.ts';
import { storedCredentials } from './credentials.ts';

/** The typed client of the server that this page came from. */
export const client: Client = {
  call: (...args) => connected().call(...args),
  text: (...args) => connected().text(...args),
  events: (...args) => connected().events(...args),
  rights: (...args) => connected().rights(...args),
};

/** Pages are also rendered at build time, where there is no location. */
function connected(): Client {
  return createClient({ url: location.origin, token: storedCredentials()?.token ?? '', allowPlainHttp: true });
}
