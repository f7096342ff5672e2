import type { LinkRules } from '../language.ts';
import { JavaModules } from './modules.ts';
import { ARRAY, CONSTRUCTOR, FUNCTIONAL_METHOD } from './names.ts';
import { GLOBAL_STUB, STUBS } from './stubs/index.ts';

export const rules: LinkRules = {
  modules: (tree) => new JavaModules(tree),
  stubs: STUBS,
  globalStub: GLOBAL_STUB,
  stringType: 'String',
  tupleType: ARRAY,
  awaitables: {},
  iteration: ['iterator', 'next'],
  indexMember: '<index>',
  callMember: FUNCTIONAL_METHOD,
  constructorMember: CONSTRUCTOR,
  classesAreObjects: false,
  wildcardsEnterScope: false,
  wildcardCarries: () => false,
  contactHint:
    /^(?:org\.springframework\.(?:web|boot\.(?:test\.)?web|core\.env|test\.web)|java\.net\.http|getenv$|\w+For(?:Object|Entity)$|https?:\/\/\S*$|\/[\w{])/,
  nominal: {
    rootType: 'Object',
    methodsStandApart: true,
    conversions: {
      [ARRAY]: [],
      String: [],
      Boolean: [],
      Character: ['Integer', 'Long', 'Float', 'Double'],
      Byte: ['Short', 'Integer', 'Long', 'Float', 'Double'],
      Short: ['Integer', 'Long', 'Float', 'Double'],
      Integer: ['Long', 'Float', 'Double'],
      Long: ['Float', 'Double'],
      Float: ['Double'],
      Double: [],
    },
  },
};
