import type { ContactKind } from '../kind.ts';
import { composeEndpoints } from './compose.ts';
import { connectEndpoints } from './connect.ts';
import type { Endpoint, HttpSurface } from './model.ts';

export const endpoints: ContactKind<Endpoint, HttpSurface> = {
  type: 'Endpoint',
  compose: composeEndpoints,
  connect: connectEndpoints,
};
