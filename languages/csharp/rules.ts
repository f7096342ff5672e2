import type { LinkRules } from '../language.ts';
import { CsharpModules } from './modules.ts';
import { ARRAY, Asks, CONSTRUCTOR, CONVERSION, DELEGATE_METHOD, ELEMENT_METHOD, INDEXER, NUMERAL } from './names.ts';
import { GLOBAL_STUB, STUBS } from './stubs/index.ts';

const SPANS = ['Span$1', 'ReadOnlySpan$1', 'Memory$1', 'ReadOnlyMemory$1'];
const REALS = ['Single', 'Double', 'Decimal'];
const FROM_16_BITS = ['Int32', 'Int64', ...REALS];
const FROM_BYTE = ['Int16', 'UInt16', 'UInt32', 'UInt64', ...FROM_16_BITS];

export const rules: LinkRules = {
  modules: (tree) => new CsharpModules(tree),
  stubs: STUBS,
  globalStub: GLOBAL_STUB,
  stringType: 'String',
  tupleType: ARRAY,
  awaitables: { Task$1: 0, ValueTask$1: 0 },
  iteration: [ELEMENT_METHOD],
  indexMember: INDEXER,
  callMember: DELEGATE_METHOD,
  constructorMember: CONSTRUCTOR,
  classesAreObjects: false,
  wildcardsEnterScope: false,
  wildcardCarries: () => false,
  // With one scope for them all, a call depends on one name, and not on one for each namespace that is open.
  scopeName: (_, declared) => (declared.startsWith(Asks.Extensions) ? Asks.Extensions : declared),
  hasExtensionMethods: true,
  contactHint:
    /^(?:HttpClient|IHttpClientFactory|HttpRequestMessage|CreateClient|WebApplication|IEndpointRouteBuilder|RouteGroupBuilder|UseEndpoints|GetEnvironmentVariable)$/,
  nominal: {
    rootType: 'Object',
    methodsStandApart: false,
    nearestClassWins: true,
    conversionMember: CONVERSION,
    conversions: {
      [ARRAY]: SPANS,
      String: ['ReadOnlySpan$1', 'FormattableString'],
      Boolean: [],
      [NUMERAL]: ['Byte', 'SByte', ...FROM_BYTE],
      Char: ['UInt16', 'UInt32', 'UInt64', ...FROM_16_BITS],
      Byte: FROM_BYTE,
      SByte: ['Int16', ...FROM_16_BITS],
      Int16: FROM_16_BITS,
      UInt16: ['UInt32', 'UInt64', ...FROM_16_BITS],
      Int32: ['Int64', ...REALS],
      UInt32: ['Int64', 'UInt64', ...REALS],
      Int64: REALS,
      UInt64: REALS,
      Single: ['Double'],
      Double: [],
      Decimal: [],
    },
  },
};
