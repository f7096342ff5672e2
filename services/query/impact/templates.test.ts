import { expect, test } from 'vitest';
import { MOST_TEMPLATES } from '../../../graph/templates.ts';
import { indexedRepository } from '../testing/indexed-repository.ts';

const shop = indexedRepository({
  'shop/templates/base.html': '<main>{% block body %}{% endblock %}</main>\n',
  'shop/templates/orders/list.html': '{% extends "base.html" %}\n',
  'shop/templates/list.html': '<p></p>\n',
  'shop/templates/lonely.j2': '{{ name }}\n',
  'shop/views.py': `def orders(request): return render(request, "orders/list.html")
class Index:
    template_name = 'list.html'
`,
  'tests/test_views.py': 'from shop.views import orders\ndef test_orders(): orders(None)\n',
  'README.md': 'See `base.html`.\n',
  'web/views/cart.pug': 'include ./parts/row\n',
  'web/views/parts/row.pug': 'p\n',
  'web/app.js': "export const show = (response) => response.render('cart');\nexport const kind = () => 'cart';\n",
  ...Object.fromEntries(Array.from({ length: MOST_TEMPLATES + 2 }, (_, n) => [`mails/${n}.jinja`, '{{ a }}\n'])),
});

async function reached(input) {
  const { affected, tests } = await shop.json('get_impact', input);
  return [...affected, ...tests].map(({ id, distance, evidence }) => `${distance} ${id} ${evidence}`);
}

test('an impact passes through the templates and the code that name a template', async () => {
  const expected = [
    '1 shop/templates/orders/list.html heuristic',
    '2 shop/views.py::orders heuristic',
    '3 tests/test_views.py::test_orders heuristic',
  ];
  expect(await reached({ target: 'shop/templates/base.html' })).toEqual(expected);
  const diff = `--- a/shop/templates/base.html\n+++ b/shop/templates/base.html\n@@ -1,0 +2 @@\n+<hr>\n`;
  expect(await reached({ diff })).toEqual(expected);
});

test('a name means the template at that path below the folder of templates', async () => {
  expect(await reached({ target: 'shop/templates/list.html' })).toEqual(['1 shop/views.py::Index heuristic']);
  const { heuristic } = await shop.json('who_imports', { path: 'shop/templates/orders/list.html' });
  expect(heuristic.map(({ from, line }) => `${from}:${line}`)).toEqual(['shop/views.py::orders:1']);
});

test('a name without its extension counts only on a line that loads a template', async () => {
  expect(await reached({ target: 'web/views/parts/row.pug' })).toEqual([
    '1 web/views/cart.pug heuristic',
    '2 web/app.js::show heuristic',
  ]);
});

test('answers say what they could not see', async () => {
  const path = 'shop/templates/lonely.j2';
  for (const text of [await shop.text('get_impact', { target: path }), await shop.text('who_imports', { path })])
    expect(text).toMatch(/^Could not tell who loads a template by a computed name.*lonely\.j2$/m);
  expect(await shop.text('get_impact', { target: 'mails' })).toContain('which left out the users of 2.');
});
