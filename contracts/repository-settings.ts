import * as z from 'zod';
import { CHECK_NAMES, SEVERITIES } from './findings.ts';
import { faultOfGlob } from './globs.ts';
import { weightsSchema } from './ranking.ts';
import { PRIORITIES } from './rules.ts';
import { STRUCTURE_LANGUAGES } from './structure.ts';
import { globWithSlashes, idWithSlashes } from './text.ts';

export type RepositorySettings = z.output<ReturnType<typeof repositorySettingsSchema>>;
export type RuleSettings = NonNullable<RepositorySettings['rules']>[number];

export const SETTINGS_FILE = 'codeatlas.yaml';

const MOST_RULES = 200;

/**
 * All that `codeatlas.yaml` may hold. A key is one line here, and each message completes a sentence that starts with
 * the key. It is a function, so that a command builds it only for a repository that has the file.
 */
// oxlint-disable-next-line typescript/explicit-function-return-type
export function repositorySettingsSchema() {
  const globs = globsSchema();
  const names = z.string('must be a name, written as text');
  const servicesError = 'must give a list of names for each folder, as in `.: [orders, orders.example.com]`';
  return settingsGroup({
    include: globs.optional(),
    exclude: globs.optional(),
    models: z.literal(['on', 'off', true, false], 'must be on or off').optional(),
    ranking: weightsSchema().optional(),
    services: z.record(z.string().overwrite(idWithSlashes), oneOrMore(names), servicesError).optional(),
    rules: rulesSchema().optional(),
    adrs: globs.optional(),
    source_of_truth: globs.optional(),
    deprecated: globs.optional(),
    sentinel: sentinelSchema().optional(),
  });
}

/** A map that refuses other keys and names its own. A key without a value counts as absent. */
function settingsGroup<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const keys = Object.keys(shape)
    .join(', ')
    .replace(/, (\w+)$/, ' and $1');
  const group = z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${JSON.stringify(issue.keys[0])}; the keys are ${keys}`
        : `must hold the keys ${keys}`,
  });
  const withoutEmpty = (given: unknown): unknown =>
    typeof given === 'object' && !Array.isArray(given)
      ? Object.fromEntries(Object.entries(given ?? {}).filter(([key, value]) => value !== null || !(key in shape)))
      : given;
  return z.preprocess(withoutEmpty, group) as never;
}

function globsSchema(): z.ZodType<string[]> {
  return oneOrMore(
    z
      .string('must be a glob, written as text')
      .trim()
      .overwrite(globWithSlashes)
      .min(1, 'must not be empty')
      .refine((text) => !text.startsWith('!'), 'must not start with "!"; use exclude, except or allow')
      .refine((text) => !/(?:^|\/)\.\.(?:\/|$)/.test(text), 'must stay inside the repository')
      .refine((text) => !/,\s/.test(text), 'holds a comma and a space; write several globs as a list, [a, b]')
      .refine((text) => !faultOfGlob(text), { error: ({ input }) => faultOfGlob(input as string) }),
  );
}

// oxlint-disable-next-line typescript/explicit-function-return-type
function rulesSchema() {
  const globs = globsSchema();
  const text = z.string('must be text').trim().min(1, 'must not be empty').max(2000, 'must be at most 2000 characters');
  const idError = 'must be a short name of letters, digits, "-", "_" and ".", such as no-sql-in-views';
  const rule = settingsGroup({
    id: z.string(idError).regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,79}$/u, idError),
    text: text.optional(),
    fix: text.optional(),
    paths: globs.optional(),
    except: globs.optional(),
    priority: z.enum(PRIORITIES, `must be one of ${PRIORITIES.join(', ')}`).default('medium'),
    status: z.enum(['active', 'inactive'], 'must be active or inactive').default('active'),
    forbid: globs.optional(),
    allow: globs.optional(),
    forbid_packages: oneOrMore(text).optional(),
    allow_packages: oneOrMore(text).optional(),
    layers: z.array(globs, 'must be a list, from the top layer down').min(2, 'must name two or more').optional(),
    independent: globs.optional(),
    no_cycles: z.literal([true, 'eager', 'lazy', 'type'], 'must be true, eager, lazy or type').optional(),
    pattern: oneOrMore(text).optional(),
    language: z.enum(STRUCTURE_LANGUAGES, 'must be typescript, javascript or python').optional(),
  }).superRefine((given, { addIssue }) => {
    const needs = { allow_packages: 'forbid_packages', language: 'pattern' } as const;
    for (const [key, needed] of Object.entries(needs)) {
      if (key in given && !given[needed]) addIssue({ code: 'custom', path: [key], message: `needs ${needed}` });
    }
    const { forbid, forbid_packages, layers, independent, no_cycles, pattern } = given;
    if (given.allow && !(forbid ?? forbid_packages ?? layers ?? independent)) {
      addIssue({
        code: 'custom',
        path: ['allow'],
        message: 'makes exceptions; to allow nothing else, add forbid: "**"',
      });
    }
    if (!(given.text ?? forbid ?? forbid_packages ?? layers ?? independent ?? no_cycles ?? pattern)) {
      addIssue('needs text, or one of forbid, forbid_packages, layers, independent, no_cycles and pattern');
    }
  });
  return z
    .array(rule, 'must be a list, in which each rule starts with "- id: "')
    .max(MOST_RULES, `must not be more than ${MOST_RULES}`)
    .superRefine((rules, { addIssue }) => {
      const twice = rules.findIndex(({ id }, index) => rules.findIndex((other) => other.id === id) < index);
      if (twice >= 0) addIssue({ code: 'custom', path: [twice, 'id'], message: 'is that of an earlier rule' });
    });
}

// oxlint-disable-next-line typescript/explicit-function-return-type
function sentinelSchema() {
  const severities = SEVERITIES.join(', ');
  const setting = z.enum([...SEVERITIES, 'off'], `must be off, or one of ${severities}`).optional();
  return settingsGroup({
    fail_on: oneOrMore(z.enum([...SEVERITIES, 'none'], `must be none, or one of ${severities}`)).optional(),
    baseline: z
      .string('must be the path of a file')
      .trim()
      .overwrite(idWithSlashes)
      .min(1, 'must not be empty')
      .optional(),
    ignore: globsSchema().optional(),
    checks: settingsGroup(Object.fromEntries(CHECK_NAMES.map((name) => [name, setting]))).optional(),
  });
}

function oneOrMore(item: z.ZodType<string>): z.ZodType<string[]> {
  const list = z.array(item, 'must be text, or a list of texts');
  return z.preprocess((given) => (typeof given === 'string' ? [given] : given), list);
}
