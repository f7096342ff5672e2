import neo4j, { type Driver, type Plan, type Transaction } from 'neo4j-driver';
import { CodeatlasError, messageOf } from '../../contracts/errors.ts';
import type { CypherLimits, CypherResult } from '../../contracts/store.ts';
import { codeOf } from './connection.ts';
import { type Guard, guardOver, tooLate } from './cypher-guard.ts';

const MOST_CHARACTERS = 16_000_000;
/** The server's time limit does not stop its parser, which deep brackets keep busy for minutes. */
const DEEPEST = 30;
const BRACKET_OR_QUOTED = /[()[\]{}]|'(?:\\[^]|[^'\\])*'|"(?:\\[^]|[^"\\])*"|`[^`]*`|\/\/.*|\/\*[^]*?\*\//g;

/** A prefix such as `PROFILE` would make the server run what it is only asked to plan. */
const FIRST_CLAUSE = /^(?:\s|\/\/[^\n\r]*[\n\r])*(?:MATCH|OPTIONAL|WITH|UNWIND|RETURN|CALL)\b/i;

/** Each finds nodes by a label, which its details name. */
const STARTS_AT_A_LABEL =
  /^(?:(?:Union|Intersection|Subtraction)?NodeByLabels?Scan|(?:Multi)?Node(?:Unique)?Index\w+)$/;
/** Any other operator is refused, so one that a later server adds is too. */
const ONLY_READS = new RegExp(
  `^(?:${[
    'ProduceResults|Argument|Projection|Filter|CacheProperties|Unwind|Skip|(?:Exhaustive)?Limit|Eager|Optional|Anti',
    '(?:Partial)?(?:Sort|Top|Top1WithTies)|(?:Ordered)?(?:Distinct|Union)|(?:Eager|Ordered)Aggregation',
    '(?:Let|RollUp|SelectOr|LetSelectOr)?(?:Anti)?(?:Semi|Conditional)?Apply|CartesianProduct|\\w+HashJoin',
    '(?:Optional|VarLength)?Expand|(?:Stateful)?ShortestPath|Repeat|ProjectEndpoints|Triadic\\w+|NullifyMetadata',
    '(?:Undirected|Directed)(?:AllRelationships|RelationshipType|UnionRelationshipTypes)Scan',
    '(?:Node|Relationship)CountFromCountStore',
  ].join('|')})$`,
);
/** Records have no relationships, so a query that starts at none reaches none. */
const RECORD_LABEL = /[:|&]\s*`?Record/;
/** A subquery that is still in an operator's details has a plan of its own, which the server does not show. */
const UNSHOWN_SUBQUERY = /\b(?:COLLECT|COUNT|EXISTS)\s*\{/i;
/** A plug-in's function may do anything. */
const NAMESPACED_CALL = /(\w+)(?:\.\w+)+\(/g;
const OWN_NAMESPACES = /^(?:date|(?:local)?(?:date)?time|duration|point|vector)$/i;

const OTHER_NAMESPACE = `
  MATCH (repo:Repo) WHERE NOT repo.key STARTS WITH $namespace RETURN repo.key LIMIT 1`;

export interface CypherTarget {
  driver: Driver;
  database?: string;
  /** What the keys of this installation's repositories start with. Without it, those of others may be read too. */
  namespace?: string;
}

/** Runs a user's query, if the server's own plan for it shows that it only reads the graph. */
export async function runCypher(
  { driver, database, namespace }: CypherTarget,
  cypher: string,
  limits: CypherLimits,
): Promise<CypherResult> {
  // The server replaces these escapes before it reads comments and keywords.
  if (cypher.includes('\\u')) throw refusal('it has a \\u escape; write the character itself');
  if (!FIRST_CLAUSE.test(cypher)) throw refusal('it must start with MATCH, OPTIONAL MATCH, WITH, UNWIND or RETURN');
  if (depthOf(cypher) > DEEPEST)
    throw new CodeatlasError('limit_exceeded', `A query can nest brackets at most ${DEEPEST} levels deep.`);
  const session = driver.session({ database, defaultAccessMode: 'READ', fetchSize: Math.min(limits.rows + 1, 500) });
  let guard: Guard | undefined;
  try {
    // It is never committed.
    const transaction = await session.beginTransaction({ timeout: limits.seconds * 1000 });
    // A transaction keeps to the database of its first query, so this also rules out `USE`.
    const { records: others } = await transaction.run(OTHER_NAMESPACE, { namespace: namespace ?? '' });
    if (others.length > 0) {
      throw new CodeatlasError(
        'forbidden',
        'Another installation shares this Neo4j database, and Cypher cannot be kept from its graphs. ' +
          'CODEATLAS_CYPHER_ACROSS_NAMESPACES=true allows that.',
      );
    }
    guard = await guardOver(transaction, limits.seconds);
    const { summary } = await transaction.run(`EXPLAIN ${cypher}`);
    if (summary.queryType !== 'r' || !summary.plan) throw refusal('it does not only read');
    judge(summary.plan);
    return await firstRows(transaction, cypher, limits.rows, guard);
  } catch (error) {
    throw error instanceof CodeatlasError ? error : (guard?.refusal ?? explained(error, limits));
  } finally {
    // Rows that were already asked for still arrive.
    session
      .close()
      .finally(guard?.release)
      .catch(() => {});
  }
}

function depthOf(cypher: string): number {
  let [depth, deepest] = [0, 0];
  for (const [token] of cypher.matchAll(BRACKET_OR_QUOTED)) {
    if ('([{'.includes(token)) deepest = Math.max(deepest, ++depth);
    else if (')]}'.includes(token)) depth--;
  }
  return deepest;
}

function judge({ operatorType, arguments: { Details: details = '' }, children }: Plan): void {
  const operator = /^\w*/.exec(operatorType)![0];
  if (operator === 'AllNodesScan' || /^NodeBy(Element)?IdSeek$/.test(operator))
    throw refusal('a pattern starts at a node without a label; give it one, such as Code');
  if (STARTS_AT_A_LABEL.test(operator)) {
    if (RECORD_LABEL.test(details)) throw refusal('records are not part of the graph');
  } else if (!ONLY_READS.test(operator)) {
    throw refusal(`its plan has the step ${operator}, and only plain reading is allowed`);
  }
  if (UNSHOWN_SUBQUERY.test(details)) throw refusal('a subquery is inside an expression; give it a WITH of its own');
  const foreign = [...details.replaceAll('`', '').matchAll(NAMESPACED_CALL)].find(
    ([, first]) => !OWN_NAMESPACES.test(first!),
  );
  if (foreign) throw refusal(`${foreign[0]}) is not one of Cypher's plain functions`);
  children.forEach(judge);
}

async function firstRows(transaction: Transaction, cypher: string, most: number, guard: Guard): Promise<CypherResult> {
  const result = transaction.run(cypher);
  const rows: unknown[][] = [];
  let characters = 0;
  let isCut = false;
  try {
    for await (const record of result) {
      guard.passRow();
      if ((isCut = rows.length === most)) break;
      rows.push([...record.values()].map(plain));
      characters += JSON.stringify(rows.at(-1)).length;
      if (characters > MOST_CHARACTERS)
        throw new CodeatlasError('limit_exceeded', `The rows hold more than ${MOST_CHARACTERS} characters.`);
    }
  } catch (error) {
    // Leaving the loop waits for the rows that the driver fetched ahead, and the guard counts those as one.
    if (!isCut) throw error;
  }
  return { columns: await result.keys(), rows, isCut };
}

function plain(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(plain);
  if (neo4j.isNode(value)) return { labels: value.labels, properties: plain(value.properties) };
  if (neo4j.isRelationship(value)) return { type: value.type, properties: plain(value.properties) };
  if (neo4j.isPath(value))
    return plain([value.start, ...value.segments.flatMap((step) => [step.relationship, step.end])]);
  // Times, points and the like.
  if (Object.getPrototypeOf(value) !== Object.prototype) return String(value);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, plain(each)]));
}

function explained(error: unknown, { seconds }: CypherLimits): unknown {
  const code = codeOf(error);
  if (!code) return error;
  const message = messageOf(error).split('\n')[0]!;
  if (/TimedOut/.test(code)) return tooLate(seconds);
  if (/Memory/.test(code))
    return new CodeatlasError('limit_exceeded', 'The query needs more memory than Neo4j allows.');
  if (/^Neo\.\w+\.(Statement|Procedure|Request)\./.test(code)) return new CodeatlasError('invalid_input', message);
  return new CodeatlasError('unavailable', `Neo4j is unavailable: ${message}`, { cause: error });
}

function refusal(reason: string): CodeatlasError {
  return new CodeatlasError('invalid_input', `The query is refused: ${reason}.`);
}
