import type { LinkRules } from '../language.ts';
import { PythonModules } from './modules.ts';
import { STUBS } from './stubs/index.ts';

export const rules: LinkRules = {
  modules: (tree) => new PythonModules(tree),
  stubs: STUBS,
  globalStub: 'builtins.pyi',
  stringType: 'str',
  tupleType: 'tuple',
  awaitables: { Awaitable: 0 },
  iteration: ['__iter__', '__next__'],
  indexMember: '__getitem__',
  callMember: '__call__',
  constructorMember: '__init__',
  descriptorMember: '__get__',
  classesAreObjects: true,
  wildcardsEnterScope: true,
  wildcardCarries: (name) => !name.startsWith('_'),
};
