import fc from 'fast-check';
import { expect, test } from 'vitest';
import { damaged } from '../../tests/testing/rewriting.ts';
import { FileTree } from '../tree.ts';
import { goalOf } from './goal.ts';

const pick = fc.constantFrom;
const PATHS = [
  'src/cart.ts',
  'src/tax/rates.py',
  'app/[id]/page.tsx',
  'docs/guide.md',
  'src/größe.ts',
  'src/订单/支付.ts',
  '資料/ユーザー・𠮷.md',
];
const read = (text) => goalOf(text, [FileTree.of(PATHS.map((path) => ({ path })))], []);
const rolesIn = (text) => read(text).paths.map(({ places, role }) => `${role} ${places}`);

const SENTENCES = {
  required: ['Update @', 'Fix the rounding in @', 'Add a test to @', 'Fix 修改@文件'],
  mentioned: ['See @', 'The total is shown in @', 'Round it like @'],
  forbidden: ['Do not touch @', "Don't change @", 'Don’t edit @', 'Leave @ alone', 'Never modify @'],
};
const spelling = pick(
  (path) => path,
  (path) => `\`${path}\``,
  (path) => `"${path}"`,
  (path) => `./${path}`,
  (path) => `/home/me/shop/${path}`,
  (path) => `C:\\shop\\${path.replaceAll('/', '\\')}`,
);
const sentence = fc.tuple(
  pick(...Object.entries(SENTENCES).flatMap(([role, texts]) => texts.map((text) => ({ role, text })))),
  spelling,
);
const gap = pick('. ', '.\n', '.\r\n', '\n\n', '  \r\n\r\n', '\n- ', '\r\n* ');

test('each path gets the role that its sentence gives it, however it is typed', () => {
  const sentences = fc.array(sentence, { minLength: 1, maxLength: PATHS.length });
  const paths = fc.shuffledSubarray(PATHS, { minLength: PATHS.length });
  const property = fc.property(sentences, paths, gap, pick('', '.', '\r\n'), (chosen, order, between, end) => {
    const written = chosen.map(([{ text }, spell], at) => text.replace('@', spell(order[at])));
    expect(rolesIn(['Round the total', ...written].join(between) + end)).toEqual(
      chosen.map(([{ role }], at) => `${role} ${order[at]}`),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['修改支付.ts和src/cart.ts文件', ['required src/订单/支付.ts', 'required src/cart.ts']],
  ['Fix src/订单中的错误', ['required src/订单']],
  ['資料/を更新する', ['required 資料']],
  ['Fix src/订单/支付', ['required src/订单/支付.ts']],
  ['Create src/订单/退款.ts', ['required src/订单/退款.ts']],
  ['src/tax/下的rates.py', ['required src/tax', 'required src/tax/rates.py']],
  ['Fix src/cart.ts和src/tax/rates.py', ['required src/cart.ts', 'required src/tax/rates.py']],
  ['修复订单支付和資料', []],
])('%s names %j', (goal, roles) => expect(rolesIn(goal)).toEqual(roles));

test('letters without case may be in a symbol, and the folder of a forbidden path is no forbidden name', () => {
  const { paths, forbidden } = read('Fix `src/订单/支付.ts::计算`. Leave 資料/ alone.');
  expect([paths[0].symbol, paths[1].role, [...forbidden.names]]).toEqual(['计算', 'forbidden', []]);
});

test('a name is asked for or forbidden, and never both', () => {
  const names = fc.shuffledSubarray(['addTax', 'add_fee', 'Cart.total', 'größeVon'], { minLength: 2, maxLength: 2 });
  const spell = pick('@', '`@`', '@()');
  const property = fc.property(
    names,
    spell,
    pick(...SENTENCES.forbidden),
    gap,
    ([wanted, banned], form, ban, between) => {
      const typed = (name) => form.replace('@', name);
      const goal = read(`Round in ${typed(wanted)}${between}${ban.replace('@', typed(banned))}${between}`);
      expect([[...goal.names], [...goal.forbidden.names]]).toEqual([[wanted], [banned]]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a damaged goal gives only paths and names that it holds', () => {
  const goal = 'fix: round `addTax` in src/cart.ts::total, see docs/guide.md.\n\nLeave src/tax/ and Cart.sum() alone.';
  const property = fc.property(damaged(goal), (text) => {
    const { paths, names, forbidden } = read(text);
    for (const word of [...paths.map(({ label }) => label), ...names, ...forbidden.names]) expect(text).toContain(word);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([
  '修改src/cart.ts，不要修改src/订单/支付.ts。',
  'src/cart.tsを直す。src/订单/支付.tsは変更しないでください。',
  'Ändere src/cart.ts. Ändere src/订单/支付.ts nicht.',
  'Corrige src/cart.ts. Ne touche pas à src/订单/支付.ts.',
  'Исправь src/cart.ts. Не трогай src/订单/支付.ts.',
  'Allow non-empty carts in src/cart.ts. No toques src/订单/支付.ts.',
  'Corrige src/cart.ts. Sans toucher à src/订单/支付.ts.',
  'Arregla src/cart.ts. Sin cambiar src/订单/支付.ts.',
  'Corrija src/cart.ts. Sem mexer em src/订单/支付.ts.',
  'Correggi src/cart.ts. Non modificare src/订单/支付.ts.',
])('a path that another language rules out is not required: %s', (goal) => {
  expect(rolesIn(goal)).toEqual(['required src/cart.ts', 'mentioned src/订单/支付.ts']);
});

test.each([
  'Add sin and cos to src/cart.ts.',
  'Use a sans serif font in src/cart.ts.',
  'Handle non ASCII names in src/cart.ts.',
  'Release sem after a failure in src/cart.ts.',
])('an English word that is another language’s "not" rules nothing out: %s', (goal) => {
  expect(rolesIn(goal)).toEqual(['required src/cart.ts']);
});
