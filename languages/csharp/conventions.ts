import { AS_PROGRAM, basesListedIn, type Conventions, packageAround } from '../conventions.ts';
import { describePackage } from './manifests.ts';
import { traces } from './traces.ts';

const MAIN = /\bstatic\s+(?:async\s+)?(?:void|int|Task(?:<int>)?)\s+Main\s*\(/;
/** All that may precede top-level statements. */
const HEADER =
  /^(?:\s+|\/\/.*|\/\*[^]*?\*\/|#.*|\[(?:assembly|module)\b[^]*?\](?=\s)|(?:global\s+)?using\s+(?:static\s+|\w+\s*=)?[\s\w.:<>,]+;)*/;
const DECLARATION =
  /^(?:$|\[|(?:namespace|extern|public|internal|file|static|abstract|sealed|partial|readonly|ref|unsafe|class|struct|interface|enum|record|delegate|global|using\s+\w+\s*=)\b)/;
/** The compiler or a host calls these by their names. */
const CALLED_BY_PATTERN =
  /^(?:Main|ToString|Equals|GetHashCode|Dispose(?:Async)?|Deconstruct|Get(?:Async)?Enumerator|MoveNext|Current|GetAwaiter|Configure(?:Services)?|Invoke(?:Async)?|On(?:Get|Post)\w*|this\[\]|~.*|(?:\w+ )?operator .*)$/;

export const conventions: Conventions = {
  imports: { statement: /^[ \t]*using (?:static |\w+ = )?[\w.]+;$/gm, opensScope: /^[^=]*$/ },
  describePackage,
  programIn(path, source) {
    if (!path.endsWith('.cs')) return undefined;
    const label = /\bWebApplication\.Create|\bConfigureWebHost/.test(source) ? 'an ASP.NET application' : AS_PROGRAM;
    const main = source.search(MAIN);
    if (main >= 0) {
      const className = [...source.slice(0, main).matchAll(/^[\w \t]*\bclass\s+(\w+)/gm)].at(-1)?.[1];
      return { label, offset: main, symbol: className && `${className}.Main` };
    }
    const offset = HEADER.exec(source)![0].length;
    return DECLARATION.test(source.slice(offset, offset + 80)) ? undefined : { label, offset };
  },
  programFile: /(?:^|\/)Program\.cs$/,
  isStandard: (name) => /^dotnet:System(?:\.|$)/.test(name),
  // A using loads nothing.
  importKind: () => 'lazy',
  usage: {
    runsUnnamed: ({ name, role, signature = '' }) =>
      role === 'constructor' || CALLED_BY_PATTERN.test(name) || /\b(?:override|partial|extern) /.test(signature),
    // Another part of a partial class may name a private member.
    isLocal: ({ type }) => type === 'Function',
    publicApi:
      ({ packages }) =>
      ({ path, exported }) =>
        !!exported && !packageAround(path, packages)?.isPrivate,
    registering: /^\s*\[(?!(?:Obsolete|SuppressMessage|MethodImpl|Pure)\b)/,
    basesIn: (signature) =>
      basesListedIn(signature.replace(/\([^]*?\)/g, ''), /^[^:]*?(?<!where \w+ ):(.*?)(?: where .*)?$/s),
    basesFindHeirs: true,
    doubt: ({ type, exported }) =>
      type === 'Property' && exported
        ? 'a serialiser or a view may reach it by reflection'
        : 'a Razor or XAML file may use it',
  },
  traces,
};
