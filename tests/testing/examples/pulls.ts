import { join } from 'node:path';
import { folderWith } from '../folders.ts';

const diff = `--- a/src/price.ts
+++ b/src/price.ts
@@ -3 +3 @@
-  return net * 1.2; // --no-rounding -> exact
+  return net * 1.3; // --no-rounding -> exact
`;
const diffFile = join(folderWith({ 'tax.diff': diff }, 'reviews'), 'tax.diff');

export const PULL_EXAMPLES = {
  review_change: { input: { diff }, words: ['--diff', diffFile], says: 'addTax reaches 1 file' },
  get_pr_review: { input: { number: 7 }, words: ['7'], says: '#7: there is no review' },
  get_review_policy: { input: { repo: 'shop' }, words: ['--repo', 'shop'], says: 'shop: automatic review is off' },
  set_auto_review: { input: { mode: 'off' }, words: ['off'], says: 'fails on high' },
};
