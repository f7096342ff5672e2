import { Lines } from '../../../facts/lines.ts';
import type { DocumentReader, Finding, Framework } from '../../framework.ts';
import { type Call, itemsOf, memberOf, optionsOf, type Value } from '../../values.ts';
import { isQuery, opensLikeQuery } from '../sql/queries.ts';
import { tablesIn } from '../sql/tables.ts';
import { GAP } from '../sql/tokens.ts';
import { givenTextTest, inCalls, stepsOf } from '../written.ts';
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
const VERBS = 'select|insert|replace|update|delete|with|create|alter|drop|merge|truncate';
const OPENS_WITH_VERB = new RegExp(String.raw`^(?:[\s(]|\\n|--[^\n]*\n)*(?:${VERBS}|${VERBS.toUpperCase()})\s`);
const isGivenQuery = givenTextTest(OPENS_WITH_VERB);
/** These only show or compare a query. */
const BYSTANDERS =
  /^(?:log|debug|info|warn(?:ing)?|error|print|it|test|describe|expect|assert\w*|to[A-Z]\w*|\w*(?:Error|Exception)|startswith|startsWith|includes)$/;
const TAKES_JPQL =
  /^(?:(?:org\.springframework\.data\.jpa\.repository\.)?Query|(?:jakarta|javax|org\.hibernate)\..*\.(?:create|Named)Query)$/;
/** As golang-migrate, SQLx, Diesel and Flyway name them. */
const UNDOING_FILE = /(?:^|\.)(?:down|rollback|undo)\.sql$|^U\d[\d._]*__/i;
const MARKER = String.raw`^-- ?(?:\+goose |\+migrate |migrate:)`;
/** As goose, sql-migrate and dbmate mark it. */
const UNDOING_PART = new RegExp(String.raw`${MARKER}down\b[^]*?(?=${MARKER}up\b|(?![^]))`, 'gim');

/** SQL in a string or tagged template that is passed to any function. */
export const sqlStrings: Framework = {
  files: [
    {
      text: OPENS_WITH_VERB,
      find: (file) => inCalls(file, undefined, (call) => (isGivenQuery(call) ? queriesPassedTo(call) : [])),
    },
    { names: RUNNERS, find: (file) => inCalls(file, RUNNERS, queriesRunBy) },
  ],
};

export const sqlFile: DocumentReader = {
  fileName: /\.sql$/i,
  read(whole, fileName) {
    // What undoes a migration makes tables that are gone, and is nobody's definition or use of them.
    const text = UNDOING_FILE.test(fileName) ? '' : whole.replace(UNDOING_PART, (part) => part.replace(/.+/g, ''));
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

function queriesPassedTo(call: Call): Finding[] {
  if (BYSTANDERS.test(stepsOf(call)[0]!.name) || isAboutEntities(call)) return [];
  return usesIn([call.argument(0, 'sql'), call.argument(1, 'query')].flatMap(textsIn).filter(isQuery));
}

/** JPQL looks like SQL, but names classes. */
function isAboutEntities(call: Call): boolean {
  const { callee } = call;
  return callee.kind === 'outside' && TAKES_JPQL.test(callee.origin) && call.keyword('nativeQuery').kind !== 'true';
}

function queriesRunBy(call: Call): Finding[] {
  const first = call.argument(0, 'sql');
  const isOptions = first.kind === 'structure' && !first.definition;
  const given = isOptions ? [memberOf(first, 'text'), memberOf(first, 'sql')] : [first];
  return usesIn(given.flatMap(textsIn).filter(opensLikeQuery));
}

function usesIn(queries: string[]): Finding[] {
  return queries.flatMap(tablesIn).flatMap(({ table, action }) => using(action, { name: table }));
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
