export const ASP_NET = 'ASP.NET';

/** `{id:int}`, `{id?}`, `{page=1}`, `{*rest}` and `{**rest}`. A last part that is optional gives two paths. */
export function templateSyntax(written: string): string[] {
  let isOptional = false;
  const path = written.replace(/\{(\*{0,2})(\w+)((?:[^{}]|\{\{|\}\}(?!$|\/))*)\}/g, (_, stars, name, rest: string) => {
    isOptional = /\?$|^[^(]*=/.test(rest);
    return `{${stars && '*'}${name}}`;
  });
  return isOptional && /(?:^|\/)\{\w+\}$/.test(path) ? [path.replace(/\/?\{\w+\}$/, ''), path] : [path];
}
