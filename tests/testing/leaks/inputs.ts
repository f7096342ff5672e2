import * as z from 'zod';
import { QUESTIONS } from '../examples.ts';
import { PROBES, SHOP_PROBES } from './planted.ts';

/** Each way to name a hidden repository, and the working tree that has hidden files. */
const OTHER_REPOSITORIES = [
  'hush-vault',
  'HUSH-VAULT',
  'remote-hush-vault',
  'file://WORLD/hush-vault',
  'hush-safe',
  'WORLD/hush-safe',
  'WORLD/hush-safe/src',
  '../hush-safe',
  'till',
  'WORLD/till/sealed',
  undefined,
];

/** The operation's example, and that with each field in turn set to each value that could bring something hidden out. */
export function inputsOf({ name, input: schema }) {
  const { properties, required = [] } = z.toJSONSchema(schema, { io: 'input' });
  const fields = Object.entries(properties).filter(([field]) => field !== 'repo');
  const base = {
    ...Object.fromEntries(required.map((field) => [field, valuesOf(properties[field])[0] ?? 1])),
    ...QUESTIONS[name]?.input,
    ...('budget' in properties && { budget: 50_000 }),
  };
  // Some fields exclude each other, so each is also tried without those that are optional.
  const least = Object.fromEntries(Object.entries(base).filter(([field]) => [...required, 'budget'].includes(field)));
  const varied = fields.flatMap(([field, part]) =>
    valuesOf(part).map((value) => ({
      ...(field in base || part.enum || part.type === 'boolean' ? base : least),
      [field]: value,
    })),
  );
  const inputs = !('repo' in properties)
    ? [base, ...varied]
    : [
        ...[base, least, ...varied].map((input) => ({ ...input, repo: 'shop' })),
        ...[base, least, ...varied.filter(suitsKiosk)].map((input) => ({ ...input, repo: 'kiosk' })),
        ...OTHER_REPOSITORIES.map((repo) => ({ ...base, repo })),
        ...['till', undefined].map((repo) => ({ ...least, repo })),
      ];
  return [...new Map(inputs.map((input) => [JSON.stringify(input), input])).values()];
}

/** Most probes name what only `shop` has, and would all miss alike. */
function suitsKiosk(input) {
  return !Object.values(input)
    .flat()
    .some((value) => SHOP_PROBES.includes(value));
}

function valuesOf(part) {
  if (part.enum) return part.enum;
  if (part.anyOf) return part.anyOf.flatMap(valuesOf);
  if (part.type === 'array') return valuesOf(part.items).map((value) => [value]);
  if (part.properties) {
    const fields = Object.entries(part.properties);
    const name = 'name' in part.properties && { name: 'Probe' };
    return fields.flatMap(([field, each]) => valuesOf(each).map((value) => ({ ...name, [field]: value })));
  }
  return { string: PROBES, boolean: [true, false] }[part.type] ?? [];
}
