import type { LinkRules } from '../language.ts';
import { CALL_MEMBER, CONSTRUCTOR_MEMBER, ELEMENT_MEMBER, INDEX_MEMBER } from './members.ts';
import { createResolver } from './modules/resolver.ts';
import { COLLECTIONS } from './stubs/collections.ts';
import { CORE } from './stubs/core.ts';
import { HOST } from './stubs/host.ts';

const GLOBAL_STUB = 'globals.d.ts';

export const rules: LinkRules = {
  modules: createResolver,
  stubs: { [GLOBAL_STUB]: CORE + COLLECTIONS + HOST },
  globalStub: GLOBAL_STUB,
  stringType: 'String',
  tupleType: 'Array',
  awaitables: { Promise: 0, PromiseLike: 0 },
  iteration: [ELEMENT_MEMBER],
  indexMember: INDEX_MEMBER,
  callMember: CALL_MEMBER,
  constructorMember: CONSTRUCTOR_MEMBER,
  callingMembers: ['call', 'apply'],
  classesAreObjects: false,
  wildcardsEnterScope: false,
  wildcardCarries: (name) => name !== 'default',
};
