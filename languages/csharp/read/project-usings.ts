import { Lines } from '../../facts/lines.ts';
import { itemsIn, withoutComments } from '../manifests.ts';

/** Of the usings that an SDK implies, those whose namespaces other libraries add extension methods to. */
const IMPLIED: readonly [sdk: RegExp, namespaces: string][] = [
  [
    /<ImplicitUsings>\s*(?:enable|true)/i,
    'System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks',
  ],
  [
    /Sdk\.Web\b/,
    'Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing',
  ],
  [
    /Sdk\.(?:Web|Worker)\b/,
    'Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting Microsoft.Extensions.Logging',
  ],
];
const NAME = /^[\p{L}_][\p{L}\d_]*(?:\.[\p{L}_][\p{L}\d_]*)*$/u;

/** The C# that a build makes of a project file: its `global using` directives, each on the line that asks for it. */
export function usingsOfProject(source: string): string {
  const text = withoutComments(source);
  const lines = new Lines(text);
  const code = text.split('\n').map(() => '');
  const add = (offset: number, directive: string): void => {
    code[lines.at(offset) - 1] += `global using ${directive};`;
  };
  for (const [sdk, namespaces] of IMPLIED) {
    const offset = text.search(sdk);
    if (offset >= 0) for (const namespace of namespaces.split(' ')) add(offset, namespace);
  }
  for (const { attributes, offset } of itemsIn(text, 'Using')) {
    const { Include = '', Alias = '', Static = '' } = attributes;
    const form = NAME.test(Alias) ? `${Alias} = ` : /^true$/i.test(Static) ? 'static ' : '';
    for (const name of Include.split(';')) if (NAME.test(name.trim())) add(offset, form + name.trim());
  }
  return code.join('\n');
}
