import { AS_PROGRAM, type Conventions } from '../conventions.ts';
import { readManifest } from './manifests.ts';
import { isStandard, usualName } from './packages.ts';
import { traces } from './traces.ts';

export const conventions: Conventions = {
  imports: {
    statement: /^import (?:\((?:\s*(?:[a-zA-Z]\w* )?"[^"\n]*")*\s*\)|(?:[a-zA-Z]\w* )?"[^"\n]*")$/gm,
    nameOf: (item) => /^\w+/.exec(item)?.[0] ?? usualName(item.slice(1, -1)),
  },
  describePackage(source, fileName) {
    const { module } = readManifest(source, fileName);
    return module === undefined ? undefined : { name: module, isPrivate: isStandard(module) };
  },
  programIn(_path, source) {
    const offset = /^package main\b/m.test(source) ? source.search(/^func main\(\)/m) : -1;
    return offset < 0 ? undefined : { label: AS_PROGRAM, offset, symbol: 'main' };
  },
  programFile: /(?:^|\/)(?:main|cmd\/[^/]+\/[^/]+)\.go$/,
  isStandard: (name) => name.startsWith('go:') && isStandard(name.slice('go:'.length)),
  usage: {
    runsUnnamed: ({ name }) => name === 'main' || name === 'init' || name === '_',
    isLocal: () => false,
    publicApi:
      () =>
      ({ path, exported }) =>
        !!exported && !/(?:^|\/)(?:internal|cmd)\//.test(path),
    registering: /^\/\/(?:export|go:(?:linkname|wasmexport)) /,
    doubt({ type, exported }) {
      if (type === 'Method' && exported) return "it may meet a library's interface";
      return type === 'Property' ? 'a literal without keys, or reflection, may reach it' : undefined;
    },
  },
  traces,
};
