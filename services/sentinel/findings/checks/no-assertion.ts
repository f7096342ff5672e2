import { type GraphNode, pathOfId } from '../../../../contracts/graph.ts';
import { isSource } from '../../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { batchesOf, distinct, groupBy } from '../../../../graph/collections.ts';
import { nodeMap } from '../../../../graph/nodes.ts';
import { isRunnableTest } from '../../../../graph/search/path-roles.ts';
import { bodyOf } from '../../../../graph/sources.ts';
import { hasContent } from '../../../../graph/tree.ts';
import type { Check, Observation } from './check.ts';
import type { Inventory } from './inventory.ts';
import { knowsRisksIn } from './languages.ts';

/** It errs towards seeing one: any word of an assertion library, any helper that is named like one, any throw. */
const ASSERTION =
  /assert|expect|\bshould\b|\.must\b|\b(?:raise|throw|raises|warns|deprecated_call|rejects?|satisfies|invariant)\b|\bfail\w*\(|snapshot|(?:\b|_)(?:check|verify|ensure|compare|validate)\w*\(|\bt\.\w+\(|\b(?:ok|eq|equals?|(?:deep|strict|not)\w*Equal|throws|match|is(?:True|False)|done\(\w|waitFor\w*|(?:get|find)(?:All)?By\w+|benchmark)\b|[(,]\s*done\s*[,)](?!\s*(?:=>|\{))/i;
/** A test that says so checks only that nothing fails. */
const SMOKE =
  /smoke|crash|n[o']t (?:\w+ )?(?:raise|throw|fail|error|hang|break|cause|warn)|(?:no|without) (?:\w+ ){0,2}(?:error|exception|warning|throwing|raising|failing)|doesnt|compiles|type.?check|\bskip|\bxfail|\btodo\(|^\s*(?:xit|xtest|bench)\b/im;
/** A test that asserts only what cannot be false. */
const TAUTOLOGY =
  /\bassert (?:True|1 == 1|1)[ \t]*$|(?:self\.assertTrue|\bassert(?:\.ok)?)\((?:True|true)\)|\bexpect\((true|1)\)\.(?:toBe|toEqual|to\.equal)\(\1\)|\bexpect\(true\)\.toBeTruthy\(\)/gm;
/** An empty test whose comment says that being run is the point. */
const RUNS_ITS_SETUP = /(?:#|\/\/).*\b(?:running this|set_?up|tear_?down|fixture|intentionally|on purpose)\b/i;
/** It looks ahead first, since looking back from every place is slow. */
const DOCSTRING = /(?=r?["']{3})(?<=:\s*\n\s*)r?("""|''')[^]*?\1/;
const COMMENT_LINES = /^[^\S\n]*(?:#|\/\/).*/gm;
/** Projects that tests of a runner or a tool work on. */
const SAMPLE_PROJECT = /(?:^|\/)(?:_*fixtures?_*|samples?|testdata|test\w*_(?:apps?|projects?))\//;
/** Those of unittest that only set a test up are no helpers. */
const OWN_METHOD = /\b(?:self|this|super\(\))\.(?!subTest|addCleanup|(?:modify_)?settings|timeout)(\w+)\(/g;
const HELPER_DEPTH = 5;
const FILES_AT_ONCE = 200;

const VERDICTS = {
  tautology: { severity: 'high', says: 'asserts only what is always so' },
  empty: { severity: 'medium', says: 'is empty, so it cannot fail' },
  silent: { severity: 'low', says: 'asserts nothing, so it fails only when something throws' },
} as const;

interface Suspect {
  node: GraphNode;
  form: keyof typeof VERDICTS;
}

export const NO_ASSERTION: Check = {
  name: 'no-assertion',
  reads: 'syntax',
  concerns: isOwnTest,
  async run(inventory) {
    const { graph } = inventory.context;
    const paths = inventory.files
      .filter(hasContent)
      .map(({ path }) => path)
      .filter((path) => isOwnTest(path) && knowsRisksIn(path) && inventory.roleOf(path) !== 'vendored');
    const suspects: Suspect[] = [];
    for (const batch of batchesOf(paths, FILES_AT_ONCE)) suspects.push(...(await suspectsIn(inventory.context, batch)));
    const tests = suspects.map(({ node }) => node);
    const helped = await assertingThroughHelpers(inventory, tests);
    // An empty override switches an inherited test off, and an empty one that is overridden is for subclasses to write.
    const ids = tests.map(({ id }) => id);
    const overrides = await Promise.all([graph.edgesFrom(ids, ['OVERRIDES']), graph.edgesTo(ids, ['OVERRIDES'])]);
    const overriding = new Set(overrides.flat().flatMap(({ from, to }) => [from, to]));
    const found = suspects
      .filter(({ node, form }) => !helped.has(node.id) && !(form === 'empty' && overriding.has(node.id)))
      .map(({ node, form }): Observation => ({
        path: node.path,
        line: node.start,
        symbol: node.id,
        severity: VERDICTS[form].severity,
        message: `The test "${node.name}" ${VERDICTS[form].says}.`,
      }));
    return { found };
  },
};

function isOwnTest(path: string): boolean {
  return isRunnableTest(path) && isSource(path) && !/\.(?:html|mdx)$/.test(path) && !SAMPLE_PROJECT.test(path);
}

async function suspectsIn({ graph }: Context, paths: string[]): Promise<Suspect[]> {
  const [sources, nodes] = await Promise.all([graph.sources(paths), graph.nodesInFiles(paths)]);
  const tests = nodes.filter(({ role }) => role === 'test');
  const ids = new Set(
    nodes
      .filter(({ type }) => type === 'Method')
      .concat(tests)
      .map(({ id }) => id),
  );
  // A test that another one defines is its input.
  const isInput = ({ id, path }: GraphNode): boolean =>
    [...id.matchAll(/\./g)].some(({ index }) => index > path.length && ids.has(id.slice(0, index)));
  return [...groupBy(tests, ({ path }) => path)].flatMap(([path, own]) => {
    const lines = sources.get(path)!.split('\n');
    return own.flatMap((node): Suspect[] => {
      const whole = bodyOf(node, lines);
      const written = codeOf(node, whole);
      const code = written.replace(TAUTOLOGY, '');
      if (
        ASSERTION.test(code) ||
        SMOKE.test(whole.replaceAll('_', ' ')) ||
        whole.includes('@ts-expect-error') ||
        isInput(node)
      )
        return [];
      if (code !== written) return [{ node, form: 'tautology' }];
      const body = path.endsWith('.py')
        ? code.replace(/^[^]*?\bdef [^]*?\)(?: *->.*?)?:/, '')
        : code.replace(/^[^]*?(?:=>|\)\s*\{)/, '');
      const isEmpty = /^(?:[\s{});]|pass\b|\.\.\.)*$/.test(body);
      return [{ node, form: isEmpty && !RUNS_ITS_SETUP.test(whole) ? 'empty' : 'silent' }];
    });
  });
}

/** A title such as "should add" and a docstring assert nothing. */
function codeOf({ name, path }: GraphNode, body: string): string {
  const code = body.replace(name, '').replace(COMMENT_LINES, '');
  return path.endsWith('.py') ? code.replace(DOCSTRING, '') : code.replace(/\b(?:it|test)\(\s*(["'`]).*\1,/, '(');
}

/** The tests that reach an assertion in test code, or a helper of their own class that cannot be found. */
async function assertingThroughHelpers(
  { context, roleOf }: Inventory,
  tests: readonly GraphNode[],
): Promise<Set<string>> {
  const { graph } = context;
  const isHelper = (id: string): boolean => {
    const path = pathOfId(id);
    return id !== path && (roleOf(path) === 'test' || /(?:^|\/)_?test(?:s|ing|er)?\/|tester\./.test(path));
  };
  const asserting = new Set<string>();
  const users = new Map<string, string[]>();
  const seen = new Set(tests.map(({ id }) => id));
  let layer = [...tests];
  for (let depth = 0; depth < HELPER_DEPTH && layer.length > 0; depth++) {
    const ids = layer.map(({ id }) => id);
    const paths = distinct(layer.map(({ path }) => path));
    const [edges, overrides, unresolved, sources] = await Promise.all([
      graph.edgesFrom(ids, ['CALLS', 'REFERENCES']),
      graph.edgesTo(depth > 0 ? ids : [], ['OVERRIDES']),
      graph.unresolvedInFiles(paths),
      graph.sources(paths),
    ]);
    const lines = new Map([...sources].map(([path, text]) => [path, text.split('\n')]));
    const known = groupBy(edges, ({ from }) => from);
    const unknownCalls = groupBy(
      unresolved.filter(({ kind }) => kind === 'call'),
      ({ from }) => from,
    );
    for (const node of layer) {
      const body = bodyOf(node, lines.get(node.path) ?? []);
      const targets = known.get(node.id) ?? [];
      const callsUnknownHelper =
        [...body.matchAll(OWN_METHOD)].some(([, name]) => !targets.some(({ to }) => to.endsWith(`.${name}`))) ||
        unknownCalls.get(node.id)?.some(({ name }) => body.includes(`  ${name}(`));
      if (callsUnknownHelper || (depth > 0 && ASSERTION.test(body.replace(COMMENT_LINES, '')))) asserting.add(node.id);
    }
    const uses = [...edges, ...overrides.map(({ from, to }) => ({ from: to, to: from }))].filter(({ to }) =>
      isHelper(to),
    );
    for (const { from, to } of uses) (users.get(to) ?? users.set(to, []).get(to)!).push(from);
    const next = distinct(uses.map(({ to }) => to)).filter((id) => !seen.has(id));
    for (const id of next) seen.add(id);
    layer = [...(await nodeMap(graph, next)).values()].filter(({ type }) => type !== 'Class');
  }
  // A set's loop also visits what is added during it.
  for (const id of asserting) for (const user of users.get(id) ?? []) asserting.add(user);
  return asserting;
}
