import { type Client, CodeatlasError, createClient } from '../../../client/index.ts';
import { personToken, storeCredentials, storedCredentials, storePersonToken } from './credentials.ts';
import { renewed } from './oidc.ts';
import { askForCode, countAs, currentSession, entry } from './session.ts';

/** The typed client of the server that this page came from. It asks for the terminal's code when a call needs it. */
export const client: Client = {
  call: (name, ...rest) => signed((api) => api.call(name, ...rest), name),
  text: (name, ...rest) => signed((api) => api.text(name, ...rest), name),
  rights: (options) => signed((api) => api.rights(options)),
  async *events(options) {
    const [stream, first] = await signed(async (api) => {
      const opened = api.events(options);
      return [opened, await opened.next()] as const;
    });
    if (!first.done) yield first.value;
    yield* stream;
  },
};

export function clientWith(token: string): Client {
  // The page itself came this way.
  return createClient({ url: location.origin, token, allowPlainHttp: true });
}

async function signed<Result>(work: (api: Client) => Promise<Result>, operation?: string): Promise<Result> {
  for (let mayRenew = true; ;) {
    const session = currentSession();
    const needsCode = session?.place === 'local' && session.needs_code.includes(operation ?? '') && !personToken();
    if (needsCode && !(await askForCode()))
      throw new CodeatlasError('forbidden', "Nothing was done, because this needs the terminal's code.");

    const person = personToken();
    const token = person ?? storedCredentials()?.token ?? '';
    try {
      return await work(clientWith(token));
    } catch (error) {
      if (!(error instanceof CodeatlasError && error.code === 'unauthorized')) throw error;
      if (person) {
        if (personToken() === person) storePersonToken(undefined);
        countAs('agent');
      } else if (mayRenew && (await renewed(token))) {
        mayRenew = false;
      } else {
        storeCredentials(undefined);
        if (session) entry.set({ state: 'out', ways: session, problem: lapseOf(error) });
        throw error;
      }
    }
  }
}

export function lapseOf({ message }: Error): string {
  return `Your session has ended. ${message.replace(/\.?$/, '.')}`;
}
