import type { Severity } from '../../../../contracts/findings.ts';
import { MASK } from '../../../../contracts/parsing.ts';
import { lineReader } from '../../../../graph/sources.ts';
import type { Check, Observation } from './check.ts';
import { type Inventory, type PlacedRisk, risksIn } from './inventory.ts';

/** In tests, examples and docs most are made up. */
const FORMS: Record<PlacedRisk<'secret'>['form'], { what: string; real: Severity; shown?: Severity }> = {
  private_key: { what: 'A private key', real: 'critical', shown: 'low' },
  issued: { what: "A token in a provider's format", real: 'critical', shown: 'medium' },
  random: { what: 'A random-looking credential', real: 'high' },
  weak: { what: 'What may be a password or key', real: 'medium' },
};
const FOR_SHOW = ['test', 'example', 'docs', 'vendored', 'translation', 'generated'];
const SAMPLE_FILE = /[._-](?:example|sample|template|dist|tpl)(?:\.\w+)?$|-tpl$/;
/** A password in these opens a database or a server that lives for one run. */
const THROWAWAY_SETTINGS =
  /(?:^|[/._-])(?:ci|cypress|e2e|tests?|seeds?|dev(?:elopment|container)?|local)[/._-]|^\.github\/workflows\//;
/** Many a key only names a thing, or is meant to be public. */
const NAMES_NO_SECRET =
  /(?:^|[_.-])(?:test|example|sample|dummy|fake|public|publishable)[_.-]|(?:site|sheet|cache|storage|project|idempotency)_?key$/i;
const HOLDS_A_KEY = /(?:^|\/)(?:id_[a-z\d]+|\.git-credentials|\.pgpass|[._]netrc)$/;

export const SECRET: Check = {
  name: 'secret',
  reads: 'name',
  async run(inventory) {
    const { graph, tree } = inventory.context;
    const risks = await risksIn(inventory, 'secret');
    const lineAt = await lineReader(
      graph,
      risks.map(({ path }) => path),
    );
    const written = risks.flatMap(({ path, line, form }): Observation[] => {
      const { what, real, shown } = FORMS[form];
      // Only the name goes on: the rest of the line may hold a secret that masking did not know.
      const [before = ''] = lineAt(path, line)!.split(MASK, 1);
      const isInUrl = /:\/\/[^\s/]*:$/.test(before);
      const name =
        form === 'private_key' || isInUrl
          ? undefined
          : /([A-Za-z_][\w.-]{0,40})["'\]]*\s*(?::\s*\w+\s*)?[:=]\s*[bru]?["'`]*$/.exec(before)?.[1];
      const isGuess = form === 'random' || form === 'weak';
      if (isGuess && NAMES_NO_SECRET.test(name ?? '')) return [];
      const severity = isForShow(inventory, path) ? shown : isGuess && THROWAWAY_SETTINGS.test(path) ? 'low' : real;
      const how = isInUrl ? ', in a URL' : name ? `, as ${name}` : '';
      const message = `${what} is written here${how}. Revoke it, and read it from the environment.`;
      return severity ? [{ path, line, key: `${form} ${name ?? ''}`, severity, message }] : [];
    });
    const unread = inventory.files
      .filter(({ path, reason }) => reason === 'secret file' && !isForShow(inventory, path))
      .map(({ path }): Observation => ({
        path,
        line: 1,
        key: 'file',
        severity: HOLDS_A_KEY.test(path) ? 'high' : 'low',
        message: 'A file of this name often holds credentials, and nothing ignores it. Its content was not read.',
      }));
    return {
      found: [...written, ...unread],
      wouldSee: ({ path, key }) => key === 'file' || tree.file(path!)?.status !== 'skipped',
    };
  },
};

function isForShow({ roleOf }: Inventory, path: string): boolean {
  const role = roleOf(path)!;
  return FOR_SHOW.includes(role) || SAMPLE_FILE.test(path);
}
