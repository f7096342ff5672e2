import { DECLARATION_WIDTH, type Expression, type Facts, Field, Kind, Op, OPERANDS, SITE_WIDTH } from './model.ts';

/** For each symbol of a file, a text that differs whenever one of the names that it uses is imported from elsewhere. */
export function importsBySymbol({
  texts,
  expressions,
  declarations,
  imports,
  sites,
  wildcards,
}: Facts): Map<string, string> {
  const field = (declaration: number, column: Field): number => declarations[declaration * DECLARATION_WIDTH + column]!;
  const specifier = (at: number): string => texts[imports[at]!]!;
  const anywhere = [...wildcards].map(specifier).join();

  /** The import at the root of `a.b.c`, with the members on the way. */
  function originOf(expression: Expression): string | undefined {
    const [op, first, second] = expressions.subarray(expression, expression + 3) as unknown as [Op, number, number];
    if (op === Op.Module || op === Op.Required) return specifier(first);
    if (op === Op.Free) return anywhere ? `${anywhere}.${texts[first]}` : undefined;
    if (op === Op.Name || op === Op.Declared) {
      const origins: (string | undefined)[] = [];
      for (let each = first; each; each = field(each, Field.Next))
        if (field(each, Field.Kind) === Kind.Import) origins.push(originOf(field(each, Field.Value)));
      return origins.length > 0 ? `${texts[field(first, Field.Name)]}=${origins.join()}` : undefined;
    }
    if (op === Op.Unqualified) return originOf(second);
    const inner = OPERANDS[op][0] === 'expression' ? originOf(first) : undefined;
    return inner && op === Op.Member ? `${inner}.${texts[second]}` : inner;
  }

  const origins = new Map<string, Set<string>>();
  for (let at = 0; at < sites.length; at += SITE_WIDTH) {
    const symbol = texts[sites[at + 1]!]!;
    const origin = symbol && originOf(sites[at + 3]!);
    if (origin) origins.set(symbol, (origins.get(symbol) ?? new Set<string>()).add(origin));
  }
  return new Map([...origins].map(([symbol, all]) => [symbol, [...all].sort().join('\n')]));
}
