import type { LinkRules } from '../language.ts';
import { folderOf } from '../paths.ts';
import { GoModules } from './modules.ts';
import { isExported, isTest, scopeName } from './packages.ts';
import { ALIASES, CALL_MEMBER, INTERFACES_WITH, STUBS } from './stubs.ts';

export const rules: LinkRules = {
  modules: (tree) => new GoModules(tree),
  stubs: STUBS,
  globalStub: 'builtin.go',
  stringType: 'string',
  tupleType: '_slice',
  awaitables: {},
  iteration: ['_value'],
  indexMember: '_at',
  callMember: CALL_MEMBER,
  constructorMember: 'new()',
  classesAreObjects: false,
  wildcardsEnterScope: false,
  wildcardCarries: () => false,
  scopeName,
  structural: {
    mayMeet: (typePath, interfacePath, methods) =>
      folderOf(typePath) === folderOf(interfacePath) || (!isTest(interfacePath) && methods.every(isExported)),
    standardInterfacesWith: (method) => INTERFACES_WITH.get(method) ?? [],
    aliases: ALIASES,
  },
};
