import { rpcKeyOf, type StoredRpcDetail } from '../../../contracts/rpcs.ts';
import { groupBy } from '../../collections.ts';
import type { Contact } from '../contacts.ts';
import type { ContactKind } from '../kind.ts';
import { composeRpcs } from '../rpcs/compose.ts';
import { connectRpcs } from '../rpcs/connect.ts';
import { composeEndpoints } from './compose.ts';
import { connectEndpoints } from './connect.ts';
import type { Endpoint, HttpSurface } from './model.ts';

export const endpoints: ContactKind<Endpoint, HttpSurface> = {
  type: 'Endpoint',
  async compose(stored, context) {
    const areRpcs = groupBy(stored, ({ name }) => rpcKeyOf(name) !== undefined);
    const http = await composeEndpoints(areRpcs.get(false) ?? [], context);
    const rpcs = await composeRpcs((areRpcs.get(true) ?? []) as Contact<StoredRpcDetail>[], context);
    return { contacts: [...http.contacts, ...rpcs.contacts], learnt: { ...http.learnt, guessedRpcs: rpcs.guessed } };
  },
  connect: (parties) => [...connectEndpoints(parties), ...connectRpcs(parties)],
};
