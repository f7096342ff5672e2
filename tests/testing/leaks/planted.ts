import { SHOP } from '../folders.ts';

/** Every hidden name and text holds this word, and nothing visible does. */
export const MARK = 'hush';

/** What is denied in `shop` and `till`. Visible files import from it, so its name is no secret, though its files are. */
export const DENIED = ['sealed/', '*.hush.*'];

const packageOf = (name, more) => JSON.stringify({ name, main: 'src/index.ts', ...more });

/** Code that has one of each thing which the graph knows, all named after `word`. It uses `shop` in every way. */
function serviceNamed(word, shop) {
  const [Word, WORD] = [word[0].toUpperCase() + word.slice(1), word.toUpperCase()];
  return {
    [`${word}-api.ts`]: `// @memory:feature:${Word}Feature
// @memory:connects:Checkout
// @memory:summary:Keeps the ${word} ledger of sales tax.
import express from 'express';
import { connect } from 'nats';
import { Pool } from 'pg';
import { addTax, Cart, oldTax } from '${shop}';
import { nothing } from './${word}-missing.ts';

const app = express();
export const TOPIC = '${word}.paid';
export const PREFIX = '/${word}-prefix';

/**
 * Adds the ${word} sales tax.
 * @deprecated Use ${word}Newer.
 */
export default function ${word}Charge(amount = '${word} default') {
  return addTax(1) + oldTax() + nothing.addTax() + Number(process.env.${WORD}_KEY) + Number(process.env.TAX_RATE);
}

export class ${Word}Cart extends Cart {
  total() {
    return ${word}Charge();
  }
}

export function addTaxes() {}

app.get('/${word}/accounts', async function ${word}Accounts(request, response) {
  const nats = await connect();
  nats.publish('${word}.opened');
  nats.subscribe('orders.placed');
  nats.publish('stock.changed');
  await fetch('http://shop/orders');
  response.json(await new Pool().query('SELECT * FROM ${word}_accounts JOIN orders ON true'));
});
`,
    [`${word}_jobs.py`]: `"""The ${word} jobs."""\nfrom tools.report import total\n\n\ndef ${word}_job():\n    return total()\n`,
    [`${word}-api.test.ts`]: `import charge from './${word}-api.ts';\ntest('${word} works', () => charge());\n`,
    [`${word}-broken.ts`]: `export function addTax( {{ ${word}\n`,
    [`${word}.astro`]: `<template>{{ addTax(${word}) }}</template>\n`,
    [`${word}.sql`]: `CREATE TABLE ${word}_accounts (id int);\nALTER TABLE orders ADD ${word} int;\n`,
    'README.md': `# ${Word}\n\nThe ${word} sales tax.\n`,
    CODEOWNERS: `* @${word}-owners\n`,
  };
}

const under = (folder, files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [folder + path, text]));

export const OPEN_SHOP = {
  ...SHOP,
  'package.json': packageOf('shop'),
  'src/index.ts': `export * from './price.ts';
export * from './cart.ts';
export * from '../sealed/index.ts';

/** @deprecated Use addTax. */
export function oldTax() {
  return Number(process.env.TAX_RATE);
}
`,
  // What it takes from the denied folder has another name there, or is a constant that holds a hidden text.
  'src/server.ts': `// @memory:feature:Checkout
import express from 'express';
import { connect } from 'nats';
import charge, { PREFIX, TOPIC } from '../sealed/index.ts';
import { Cart } from './cart.ts';

const app = express();
app.get(\`\${PREFIX}/status\`, () => {});
app.get('/orders', async function listOrders() {
  const nats = await connect();
  nats.publish(TOPIC);
  nats.publish('orders.placed');
  nats.subscribe('stock.changed');
  return charge() + new Cart().total();
});
`,
  'schema.sql': 'CREATE TABLE orders (id int);\n',
  '.github/CODEOWNERS': '* @sales\n',
};

export const SEALED_SHOP = {
  ...under('sealed/', serviceNamed(MARK, '../src/index.ts')),
  'sealed/index.ts': `export * from './hush-api.ts';\nexport { default } from './hush-api.ts';\n`,
  'skills/sealed/SKILL.md': '---\nname: hush\ndescription: The hush sales tax\n---\nKeep the hush ledger.\n',
  'skills/tax.hush.md': '---\nname: hushed\ndescription: The hush sales tax\n---\nKeep the hush ledger.\n',
  'skills/broken.hush.md': 'hush',
  'sealed/package.json': packageOf('hush-inner'),
  'sealed/package-lock.json': '{ "packages": { "node_modules/hush-locked": { "version": "1.0.0" } } }',
  'src/keys.hush.ts': `import { addTax } from './price.ts';\nexport const hushRate = addTax(2);\n`,
};

/** A repository without a grant. */
export const VAULT = {
  ...under('src/', serviceNamed(MARK, 'shop')),
  'package.json': packageOf('hush-vault', { dependencies: { shop: '1' } }),
  'src/index.ts': `export * from './hush-api.ts';\nexport function addTax() {}\nexport function settle() {}\n`,
};

/** A repository at the level `metadata`. Its names and lines are the same whatever `text` is. */
export function kioskWith(text) {
  return {
    'package.json': packageOf('kiosk', { description: text, scripts: { build: text }, dependencies: { shop: '1' } }),
    'README.md': `# ${text}\n\nAll about ${text}.\n`,
    CODEOWNERS: `# ${text}\n* @sales\n`,
    'src/index.ts': `// @memory:feature:${text.split(' ')[0]}
// @memory:summary:${text}
import express from 'express';
import { settle } from 'vault';
import { addTax, oldTax } from 'shop';

/**
 * ${text}
 * @deprecated ${text}
 */
export function total(note = '${text}') {
  // ${text}
  return addTax(1) + oldTax() + settle('${text}') + (process.env.KIOSK_KEY ?? '${text}');
}

export const LABEL = '${text}';
express().get('/receipts', async function listReceipts() {
  return fetch('http://shop/orders?key=${text.split(' ')[0]}', { headers: { key: '${text}' } }) && total('${text}');
});
`,
    'src/price.ts': `export function addTax(net = '${text}') {\n  return '${text}';\n}\n`,
    'tools/report.py': `def report(title="${text}"):\n    """${text}"""\n`,
    'pyproject.toml': `${text} =\n`,
  };
}

/** What a caller who guessed might send about `shop`, and what visible things hidden ones could show beside. */
export const SHOP_PROBES = [
  'hushCharge',
  'hushCharg',
  'HushFeature',
  'HUSH_KEY',
  'hush.paid',
  'hush_accounts',
  'GET /hush/accounts',
  'sealed',
  'sealed/hush-api.ts',
  'sealed/hush-api.ts::HushCart',
  'src/keys.hush.ts',
  'addTaxe',
  'charge',
  'hush-vault',
  'hush-vault//src/index.ts',
  'hush-project',
  'src/server.ts',
  'Checkout',
  'TAX_RATE',
  'orders',
  'orders.placed',
  'HEAD~2',
  '--- a/sealed/hush-api.ts\n+++ b/sealed/hush-api.ts\n@@ -19 +19 @@\n-a\n+b\n',
];

/** Those, and the ones that bear on `kiosk` too. */
export const PROBES = [
  ...SHOP_PROBES,
  'hush',
  'hushed',
  'sales tax',
  'addTax',
  'total',
  'oldTax',
  'GET /orders',
  'KIOSK_KEY',
  '.',
  '**/*.ts',
  'src/index.ts',
  'README.md',
  'shop',
  'kiosk',
  'retail',
  'HEAD',
  'Error: failed\n    at hushCharge (/app/sealed/hush-api.ts:19:3)\n    at total (/app/src/index.ts:13:3)\n',
];
