import type { LinkRules } from '../language.ts';
import { RustModules, scopeName } from './modules.ts';
import { CALL_MEMBER, CONSTRUCTOR } from './names.ts';
import { GLOBAL_STUB, STUBS, standIn } from './stubs/index.ts';

const ITERATION = ['into_iter', 'next', 'unwrap'];

export const rules: LinkRules = {
  modules: (tree) => new RustModules(tree),
  stubs: STUBS,
  globalStub: GLOBAL_STUB,
  stringType: 'String',
  tupleType: 'Tuple',
  awaitables: { Future: 0, IntoFuture: 0 },
  iteration: ITERATION,
  indexMember: 'index',
  callMember: CALL_MEMBER,
  constructorMember: CONSTRUCTOR,
  classesAreObjects: false,
  wildcardsEnterScope: false,
  wildcardCarries: () => false,
  scopeName,
  contactHint:
    /^(?:axum|reqwest|sqlx|rusqlite|(?:tokio_)?postgres|dotenvy?|var(?:_os)?|route|nest|send)$|^https?:\/\/\S*$|^\/[\w{]/,
  traits: {
    rootTrait: 'EveryType',
    dereferenceTrait: 'Deref',
    impliedMethods: [...ITERATION, 'index', CONSTRUCTOR],
    standIn,
  },
};
