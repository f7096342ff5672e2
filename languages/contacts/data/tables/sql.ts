import { Lines } from '../../../facts/lines.ts';
import type { DocumentReader, Finding, Framework } from '../../framework.ts';
import { type Call, itemsOf, memberOf, optionsOf, type Value } from '../../values.ts';
import { isQuery, opensLikeQuery } from '../sql/queries.ts';
import { tablesIn } from '../sql/tables.ts';
import { GAP } from '../sql/tokens.ts';
import { inCalls, stepsOf } from '../written.ts';
import { using } from './findings.ts';

/** These run a query that may be written in another file, and what they are given needs no further sign of being SQL. */
const RUNNERS = [
  'query',
  'execute',
  'executemany',
  'executescript',
  'prepare',
  'raw',
  'sql',
  'fetchrow',
  'fetchval',
  'read_sql',
  'RunSQL',
];
/** These only show or compare a query. */
const BYSTANDERS =
  /^(?:log|debug|info|warn(?:ing)?|error|print|it|test|describe|expect|assert\w*|to[A-Z]\w*|\w*(?:Error|Exception)|startswith|startsWith|includes)$/;

/** SQL in a string or tagged template that is passed to any function. */
export const sqlStrings: Framework = {
  files: [
    {
      text: /^(?:[\s(]|\\n|--[^\n]*\n)*(?:select|insert|replace|update|delete|with|create|alter|drop|merge|truncate)\s/i,
      find: (file) => inCalls(file, undefined, queriesIn),
    },
    { names: RUNNERS, find: (file) => inCalls(file, RUNNERS, queriesIn) },
  ],
};

export const sqlFile: DocumentReader = {
  fileName: /\.sql$/i,
  read(text) {
    const lines = new Lines(text);
    const seen = new Set<string>();
    // A file of seed data writes one table thousands of times.
    return tablesIn(text)
      .filter(({ table, action }) => action !== 'write' || (!seen.has(table) && seen.add(table)))
      .flatMap(({ table, action, start }) =>
        using(action, { name: table }).map((each) => ({ ...each, line: lines.at(start) })),
      );
  },
};

function queriesIn(call: Call): Finding[] {
  const name = stepsOf(call)[0]!.name;
  if (BYSTANDERS.test(name)) return [];
  const isRun = RUNNERS.includes(name);
  const first = call.argument(0, 'sql');
  const isOptions = first.kind === 'structure' && !first.definition;
  const candidates = isOptions ? [memberOf(first, 'text'), memberOf(first, 'sql')] : [first, call.argument(1, 'query')];
  return candidates
    .flatMap(textsIn)
    .filter((sql) => (isRun ? opensLikeQuery(sql) : isQuery(sql)))
    .flatMap(tablesIn)
    .flatMap(({ table, action }) => using(action, { name: table }));
}

function textsIn(value: Value): string[] {
  return itemsOf(value)
    .flatMap(optionsOf)
    .flatMap((option) => {
      if (option.kind !== 'text') return [];
      // Python's escapes come as they are written.
      return option.parts
        .map((part) => (typeof part === 'string' ? part : (part.fallback ?? GAP)))
        .join('')
        .replace(/\\[nt\n]/g, '\n')
        .replace(/\\(["'])/g, '$1');
    });
}
