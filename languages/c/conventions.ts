import { AS_PROGRAM, type Conventions } from '../conventions.ts';
import { isStandardHeader } from './includes.ts';

export const conventions: Conventions = {
  programIn(_path, source) {
    const offset = source.search(/^(?:(?:int|void) )?main ?\(/m);
    return offset < 0 ? undefined : { label: AS_PROGRAM, offset, symbol: 'main' };
  },
  isStandard: (name) => name.startsWith('c:') && isStandardHeader(name.slice('c:'.length)),
};
