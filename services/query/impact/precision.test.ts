import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { indexedRepository } from '../testing/indexed-repository.ts';

const shop = indexedRepository({
  'views.py': `class View:
    def title(self): return ""
    def render(self): return self.title()
class Cart(View):
    def title(self): return "cart"
class Login(View):
    def show(self): return self.render()
    def heading(self): return self.title()
    def of(self, other: View): return other.title()
class Framed(View):
    def frame(self): return self.render()
class FramedCart(Framed, Cart): pass
def on_sibling(page: Login): return page.title(), page.render()
def on_mixin(page: Framed): return page.title()
def on_any(page: View): return page.render()
def on_both(one: Login, other: View):
    one.title()
    other.title()
def through_other(page: Login): return page.of(Cart())
`,
  'shapes.ts': `export class Shape { area() { return 0; } }
export class Round extends Shape {}
export class Flat extends Shape {}
export class Square extends Flat { area() { return 1; } }
const Made = ((base: typeof Round) => base)(Round);
export class Disc extends Made { area() { return 3; } }
export const ofRound = (shape: Round) => shape.area();
export const ofFlat = (shape: Flat) => shape.area();
export const ofEither = (shape: Round | Flat) => shape.area();
`,
  'providers.py': `class Provider:
    def __init__(self): self.connect()
    def connect(self): pass
class Mail(Provider):
    def connect(self): return 1
class FastMail(Mail): pass
class Post(Provider):
    def connect(self):
        Provider.connect(
            self)
class Fax(Provider):
    def __init__(self): super().__init__()
def by_mail(): return FastMail()
def by_post(): return Post(), Fax(), Provider()
def kinds(): return [Post]
def accepts(one: Provider): return isinstance(one, Provider)
def by_any(kind: type[Provider]): return kind()
def by_all(): return [kind() for kind in Provider.__subclasses__()]
`,
  'jobs.ts': `export class Job { constructor() { this.plan(); } plan() {} }
export class Daily extends Job { constructor() { super(); } plan() {} }
export class Weekly extends Job { constructor() { super(); } }
export const daily = () => new Daily();
export const weekly = () => [new Weekly(), new Job()];
export const some = (kind: typeof Job) => new kind();
`,
  'Pump.java': `class Pump { Pump() { prime(); } void prime() {} }
class Hand extends Pump { Hand(int size) {} void prime() {} }
class Foot extends Pump { Foot() {} }
class Yard { void hand() { new Hand(1); } void foot() { new Foot(); } }
`,
  'levy.ts': 'export const levy = () => 1;\n',
  'test/Banner.tsx': "import { levy } from '../levy';\nexport const Banner = () => <b>{levy()}</b>;\n",
  'test/config.ts': "import { levy } from '../levy';\nexport default { rate: levy() };\n",
  'test/plain.ts': "import { levy } from '../levy';\nif (levy() !== 1) throw new Error();\n",
  'test/shared.ts': "import { levy } from '../levy';\nexport const rate = 1;\nit('levies', () => { levy(); });\n",
  'shop/models.py': 'from django.db import models\nclass Order(models.Model): pass\ndef price(): return 1\n',
  'shop/jobs.py': 'from .models import Order, price\ndef bill(): Order.objects.create(total=price())\n',
  'tests/test_price.py':
    'from shop.models import Order, price\ndef test_price(): Order.objects.create(total=price())\n',
  'panel.py': 'class Panel:\n    name = ""\n    serial = ""\n',
  'page.py': 'from panel import Panel\ndef label(thing): return thing.name\n',
  'others.py': `def tag(thing): return thing.serial\n${Array.from({ length: 25 }, (_, n) => `def f${n}(thing): return thing.name\n`).join('')}`,
  'site/dist/plain.js': 'export const measure = (thing) => thing.area();\n',
  'site/dist/app.js': `${'var area=function(a){return a+1};'.repeat(400)}\n`,
});

const names = (entries) => entries.map(({ id, from }) => (id ?? from).split('::').at(-1)).sort();
const callersOf = async (name) => names((await shop.json('who_calls', { function: name })).uses);

test('an override is not called on an instance of a sibling class', async () => {
  expect(await callersOf('Cart.title')).toEqual(['Login.of', 'View.render', 'on_both', 'on_both', 'on_mixin']);
  expect(await callersOf('Square.area')).toEqual(['ofEither', 'ofFlat']);
  expect(await callersOf('Disc.area')).toContain('ofRound');
});

test('an impact that passes through a base class does not come down to its other subclasses', async () => {
  expect(names((await shop.json('get_impact', { target: 'Cart.title' })).affected)).toEqual([
    'Framed.frame',
    'Login.of',
    'View.render',
    'on_any',
    'on_both',
    'on_mixin',
    'through_other',
  ]);
  expect(names((await shop.json('get_impact', { target: 'View.title' })).affected)).toContain('Login.show');
});

test('an override that a constructor calls does not reach those who make a sibling class', async () => {
  const affectedBy = async (target) => names((await shop.json('get_impact', { target })).affected);
  expect(await affectedBy('Mail.connect')).toEqual(['Provider.__init__', 'by_all', 'by_any', 'by_mail']);
  expect(await affectedBy('Daily.plan')).toEqual(['Daily.constructor', 'Job.constructor', 'daily', 'some']);
  expect(await affectedBy('Provider.connect')).toEqual(expect.arrayContaining(['by_post', 'kinds']));
});

test('a constructor of Java runs that of its base without a call of super', async () => {
  const affectedBy = async (target) => names((await shop.json('get_impact', { target })).affected);
  expect(await affectedBy('Pump.java::Pump.Pump')).toEqual(['Foot.Foot', 'Hand.Hand', 'Yard.foot', 'Yard.hand']);
  expect(await affectedBy('Hand.prime')).toEqual(['Hand.Hand', 'Pump.Pump', 'Yard.hand']);
});

test('the tables that a test fills are no keys of an impact', async () => {
  const { keys, tests } = await shop.json('get_impact', { target: 'shop/models.py::price' });
  expect([names(keys), names(tests)]).toEqual([['bill'], ['test_price']]);
});

test('the unresolved sites of a common name are counted, and listed only near the change', async () => {
  const { heuristic, totals, notes } = await shop.json('get_impact', { target: 'Panel' });
  expect([names(heuristic), totals.heuristic]).toEqual([['label', 'tag'], 27]);
  expect(notes).toContainEqual(expect.stringMatching(/^Common names.*: name$/));
});

test('neither a bundle nor a link casts doubt', async () => {
  symlinkSync('shapes.ts', join(shop.root, 'linked.ts'));
  const { blind_spots, heuristic } = await shop.json('get_impact', { target: 'Square.area' });
  expect([blind_spots, heuristic]).toEqual([undefined, []]);
});

test('a script in a folder of tests that exports and has no case is no test to run', async () => {
  const { tests, affected } = await shop.json('get_impact', { target: 'levy.ts::levy' });
  expect(tests.map(({ path }) => path).sort()).toEqual(['test/plain.ts', 'test/shared.ts']);
  expect(affected.map(({ path }) => path)).toEqual(expect.arrayContaining(['test/Banner.tsx', 'test/config.ts']));
});
