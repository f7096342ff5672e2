import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { LinkedFiles, linkFiles } from '../testing/link.ts';

vi.mock('../registry.ts', async (original) => {
  const { scopedLanguage } = await import('../testing/scoped-language.ts');
  return {
    ...(await original()),
    LANGUAGES: [scopedLanguage],
    languageOf: (path) => (path.endsWith('.scoped') ? scopedLanguage : undefined),
  };
});

const SHOP = {
  'a/cart.scoped': 'in shop\nclass Cart add:Cart\ninterface Priced total discount',
  'a/total.scoped': 'in shop\nimpl Cart/Priced total',
  'a/print.scoped': 'in printing\nuse shop\nextend Cart print:Cart',
  'a/use.scoped': 'in app\nuse shop\nuse printing\ncall Cart add print total\ncall Cart discount',
  'a/other.scoped': 'in app\nuse shop\ncall Priced discount\ncall Missing run',
};
const from = (linked, path, type) => linked.edgesOfType(type).filter((edge) => edge.startsWith(path));

test('methods attach from other files, and bring their interface along', async () => {
  const linked = await linkFiles(SHOP);
  expect(from(linked, 'a/use', 'CALLS')).toEqual([
    'a/use.scoped -> a/cart.scoped::Cart.add',
    'a/use.scoped -> a/cart.scoped::Priced.discount',
    'a/use.scoped -> a/print.scoped::Cart.print',
    'a/use.scoped -> a/total.scoped::Cart.total',
  ]);
  expect(linked.edgesOfType('OVERRIDES')).toEqual(['a/total.scoped::Cart.total -> a/cart.scoped::Priced.total']);
  expect(linked.edgesOfType('IMPLEMENTS')).toEqual(['a/cart.scoped::Cart -> a/cart.scoped::Priced']);
  expect(from(linked, 'a/other', 'IMPORTS')).toEqual(['a/other.scoped -> a/cart.scoped']);
});

test('an extension method needs its scope to be imported, and its receiver to fit', async () => {
  const linked = await linkFiles({
    ...SHOP,
    'a/one.scoped': 'use shop\ncall Cart print',
    'a/two.scoped': 'use shop\nuse printing\ncall Priced print',
  });
  expect([...from(linked, 'a/one', 'CALLS'), ...from(linked, 'a/two', 'CALLS')]).toEqual([]);
});

test('the parts of a class share their members and bases, and the nearer of two namesakes wins', async () => {
  const linked = await linkFiles({
    'a/one.scoped': 'in shop\npart Cart/Base add:Cart\nclass Base total',
    'a/two.scoped': 'in shop\npart Cart total\ncall Cart add total',
    'b/cart.scoped': 'in shop\nclass Cart add',
    'b/use.scoped': 'in shop\ncall Cart add',
  });
  expect(linked.edgesOfType('CALLS')).toEqual([
    'a/two.scoped -> a/one.scoped::Cart.add',
    'a/two.scoped -> a/two.scoped::Cart.total',
    'b/use.scoped -> b/cart.scoped::Cart.add',
  ]);
  expect(linked.edgesOfType('OVERRIDES')).toEqual(['a/two.scoped::Cart.total -> a/one.scoped::Base.total']);
});

test('a new file relinks only those who asked for one of its names', async () => {
  const linked = await linkFiles(SHOP);
  await linked.update({ ...SHOP, 'a/new.scoped': 'in shop\nclass Unasked run' });
  expect(linked.relinked).toEqual(['a/new.scoped']);
  await linked.update({ ...SHOP, 'a/new.scoped': 'in shop\nclass Missing run' });
  expect(linked.relinked).toEqual(['a/new.scoped', 'a/other.scoped']);
});

test('after any edits, links through shared scopes equal those of a fresh index', async () => {
  const pick = fc.constantFrom;
  const [scope, type, method] = [pick('s', 't', 's.u'), pick('A', 'B'), pick('m', 'n')];
  const verb = pick('class', 'part', 'part', 'interface', 'impl', 'impl', 'extend');
  const statement = fc.oneof(
    fc.tuple(pick('in', 'use'), scope).map((words) => words.join(' ')),
    fc
      .tuple(verb, type, pick('', '/A', '/B'), method, type)
      .map(([v, t, base, m, result]) => `${v} ${t}${base} ${m}:${result}`),
    fc.tuple(pick('call'), type, method, method).map((words) => words.join(' ')),
  );
  const text = fc
    .tuple(scope, fc.array(statement, { minLength: 2, maxLength: 5 }))
    .map(([own, lines]) => [`in ${own}`, ...lines].join('\n'));
  const edit = fc.tuple(
    pick('a/x.scoped', 'a/y.scoped', 'a/z.scoped', 'b/x.scoped'),
    fc.option(text, { nil: undefined }),
  );
  const picture = (linked) => [...linked.edges, ...linked.unresolved].map((link) => JSON.stringify(link)).sort();
  let callsSeen = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 8, maxLength: 14 }), async (sequence) => {
      const linked = new LinkedFiles();
      const files = {};
      for (const [path, content] of sequence) {
        if (content === undefined) delete files[path];
        else files[path] = content;
        expect(picture(await linked.update(files))).toEqual(picture(await linkFiles(files)));
      }
      callsSeen += linked.edgesOfType('CALLS').length;
    }),
    { seed: 7, numRuns: 60 },
  );
  expect(callsSeen).toBeGreaterThan(0);
});
