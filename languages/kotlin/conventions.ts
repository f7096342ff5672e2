import { AS_PROGRAM, type Conventions } from '../conventions.ts';

export const conventions: Conventions = {
  programIn(_path, source) {
    const offset = source.search(/^(?:suspend )?fun main\(/m);
    return offset < 0 ? undefined : { label: AS_PROGRAM, offset, symbol: 'main' };
  },
  isStandard: (name) => /^kotlin:(?:kotlin|javax?)(?:\.|$)/.test(name),
};
