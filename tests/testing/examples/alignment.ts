import { join } from 'node:path';
import { folderWith } from '../folders.ts';

const goal = 'Raise the sales tax';
const diff = `--- a/src/price.ts
+++ b/src/price.ts
@@ -3 +3 @@
-  return net * 1.2; // --no-rounding -> exact
+  return net * 1.3; // --no-rounding -> exact
`;
const diffFile = join(folderWith({ 'tax.diff': diff }, 'diffs'), 'tax.diff');

export const ALIGNMENT_EXAMPLES = {
  declare_intent: { input: { goal }, words: goal.split(' '), says: 'src/price.ts:2 addTax' },
  check_alignment: { input: { goal, diff }, words: ['--goal', goal, '--diff', diffFile], says: 'ALIGNED' },
  list_alignment_checks: { input: {}, words: [], says: 'Checks:', varies: true },
};
