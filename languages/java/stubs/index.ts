// Only what carries a type from one place to another is spelled out, so a class here may leave out any member. One file
// serves several packages, since their names do not clash.
import { STUB_PACKAGE } from '../names.ts';
import { LANG } from './lang.ts';
import { LIBRARIES } from './libraries.ts';
import { COLLECTIONS, FUNCTIONS, STREAMS } from './util.ts';

export const GLOBAL_STUB = 'jdk.java';

const ALL = [
  {
    fileName: GLOBAL_STUB,
    packages: /^java\.(?:io|lang(?:\.ref|\.reflect)?|util(?:\.function|\.stream|\.concurrent(?:\.atomic)?)?)$/,
    source: LANG + FUNCTIONS + COLLECTIONS + STREAMS,
  },
  ...LIBRARIES,
];

export const STUBS = Object.fromEntries(
  ALL.map(({ fileName, source }) => [fileName, `package ${STUB_PACKAGE};${source}`]),
);

export function stubOf(packageName: string): string | undefined {
  return ALL.find(({ packages }) => packages.test(packageName))?.fileName;
}
