import { XMLParser } from 'fast-xml-parser';
import type { TestOutcome } from '../../../contracts/test-evidence.ts';

export interface ReportedCase {
  /** A path, or a module with dots and then any classes. */
  group: string;
  name: string;
  outcome: TestOutcome;
}

type Element = { [attribute: `@_${string}`]: string | undefined } & Partial<
  Record<'testsuites' | 'testsuite' | 'testcase' | 'failure' | 'error' | 'skipped', Element[]>
>;

export function readJunit(text: string): ReportedCase[] {
  const parser = new XMLParser({
    ignoreAttributes: false,
    removeNSPrefix: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
    // Messages and output may be huge, and are not kept.
    stopNodes: ['*.failure', '*.error', '*.system-out', '*.system-err'],
  });
  const root: Element = parser.parse(text, true);
  if (!root.testsuites && !root.testsuite) throw new Error('it is XML, but not JUnit XML');
  return casesIn(root);
}

function casesIn(suite: Element): ReportedCase[] {
  const own = (suite.testcase ?? []).map((test): ReportedCase => {
    const [className = '', file = suite['@_file']] = [test['@_classname'], test['@_file']];
    return {
      group: file && !file.endsWith('.py') ? file : className,
      name: test['@_name'] ?? '',
      outcome: test.failure ? 'failed' : test.error ? 'error' : test.skipped ? 'skipped' : 'passed',
    };
  });
  return [...own, ...[...(suite.testsuites ?? []), ...(suite.testsuite ?? [])].flatMap(casesIn)];
}
