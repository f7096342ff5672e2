import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import { startLocalDeployment } from '../../../../cli/local-deployment.ts';
import { operationNamed } from '../../../../contracts/operations/registry.ts';
import { folderWith, git, repositoryWith, writeFiles } from '../../../../tests/testing/folders.ts';

export const CART = `import { addTax } from '../billing/tax.ts';

export class Cart {
  lines: number[] = [];

  total(): number {
    const net = this.lines.reduce((sum, line) => sum + line, 0);
    const rebate = net > 100 ? net * 0.05 : 0;
    const shipping = net > 50 ? 0 : 4.95;
    const beforeTax = net - rebate + shipping;
    return addTax(beforeTax);
  }
}
`;

export const TAX = `export function addTax(net: number): number {
  const rate = net > 1000 ? 0.25 : 0.2;
  const tax = Math.round(net * rate * 100) / 100;
  const gross = net + tax;
  return Math.max(gross, 0);
}

export function isExempt(country: string): boolean {
  return ['AX', 'GI'].includes(country);
}
`;

export const FILES = {
  'src/cart/cart.ts': `// @memory:feature:Checkout\n${CART}`,
  'src/cart/badge.ts': `// @memory:feature:Checkout\nimport { pad } from '../text/pad.ts';\nexport const badge = pad('1');\n`,
  'src/billing/tax.ts': TAX,
  'src/billing/invoice.ts': `import { addTax } from './tax.ts';\nexport function invoice() {\n  return addTax(5);\n}\n`,
  'src/text/pad.ts': `export function pad(text: string) {\n  return text.padStart(3);\n}\n`,
  'src/main.ts': `import { Cart } from './cart/cart.ts';\nnew Cart().total();\n`,
};

const credential = { id: 'issued', scope: 'write', teams: [] };

/** A repository behind the real services, twice over one store, as two processes would have it. */
export function workshop(files = FILES) {
  const root = repositoryWith(files);
  const home = folderWith({}, 'home');
  const start = git(root, 'rev-parse', 'HEAD').trim();
  let deployments;
  beforeAll(async () => {
    deployments = [
      await startLocalDeployment({ home, watch: 'off' }),
      await startLocalDeployment({ home, watch: 'off' }),
    ];
  });
  afterAll(() => Promise.all(deployments.map((deployment) => deployment.close())));

  /** Every answer is checked against its schema. `text` gives it without its header. */
  function caller(session, index = 0) {
    async function json(name, input = {}) {
      const output = await deployments[index].call(name, input, { folder: root, ...session });
      expect(operationNamed(name).output.parse(output)).toEqual(output);
      return output;
    }
    const text = async (name, input) =>
      operationNamed(name)
        .render(await json(name, input))
        .replace(/.*\n+/, '');
    return Object.assign(json, { text });
  }

  return {
    root,
    home,
    caller,
    agent: caller({ actor: { kind: 'agent', name: 'bot' } }),
    rival: caller({ actor: { kind: 'agent', name: 'bot' } }, 1),
    person: caller({ actor: { kind: 'person', name: 'clerk' }, credential }),
    colleague: caller({ actor: { kind: 'person', name: 'auditor' }, credential }, 1),
    /** A null removes the file. */
    write(changes) {
      for (const [path, text] of Object.entries(changes)) {
        if (text === null) rmSync(join(root, path));
        else writeFiles(root, { [path]: text });
      }
    },
    reset() {
      git(root, 'reset', '-q', '--hard', start);
      git(root, 'clean', '-qfdx');
    },
  };
}
