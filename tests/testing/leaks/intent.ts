import { MARK } from './planted.ts';

/** Annotations, decisions and change tasks, each tied to something hidden in another way. */
export async function plantIntent(operate) {
  const text = `About the ${MARK} ledger`;
  const inShop = (name, input) => operate(name, { repo: 'shop', ...input });
  const planted = [
    ...['hushCharge', 'sealed', 'sealed/hush-api.ts:19-20', 'Hush saved'].map((target) => ({ target })),
    { target: 'src/keys.hush.ts', to: 'addTax' },
    { target: 'src/server.ts', to: 'hushCharge' },
    { repo: 'kiosk', target: 'src/index.ts::total' },
    { repo: 'hush-vault', target: 'settle' },
  ].map((input) => ['add_annotation', { text, ...input }]);
  for (const input of [
    { feature: 'Hush saved' },
    { feature: 'Checkout', governs: ['addTax', 'sealed/hush-api.ts'] },
    { governs: ['addTax'], steps: [{ text, symbol: 'hushCharge' }] },
    { governs: ['addTax'], steps: [{ text, symbol: 'sealed/hush-later.ts::open' }] },
    { prohibitions: [{ text, check: { kind: 'forbidden_dependency', from: 'src', to: 'sealed' } }] },
    { repo: 'kiosk', governs: ['src/index.ts'] },
  ]) {
    planted.push(['propose_decision', { title: text, behaviour: text, ...input }]);
  }
  planted.push(
    ['create_change_task', { from: 'src/keys.hush.ts', to: 'src/price.ts', goal: text }],
    ['create_change_task', { from: 'src/server.ts', to: 'sealed', goal: text }],
  );
  for (const [name, input] of planted) {
    const { miss } = await inShop(name, input);
    if (miss) throw new Error(`${name} planted nothing: ${JSON.stringify(miss)}`);
  }
}
