import type { AssetContent, AssetKind, AssetVersion } from '../../contracts/library.ts';
import { hashOf } from './content.ts';

interface BuiltIn {
  id: string;
  version: number;
  kind: AssetKind;
  description: string;
  requires?: string[];
  members?: string[];
  body: string;
}

/** Pins name these bytes. Never edit or remove an entry: add one with the next version. */
const TEXTS: BuiltIn[] = [
  {
    id: 'stay-in-scope',
    version: 1,
    kind: 'constraint',
    description: 'Change only what the task needs, and report the rest.',
    body: `- Every changed line must serve the stated goal. Do not reformat, rename or tidy code that the goal does not touch.
- When you find another fault, report it with its \`path:line\` and leave it.
- Add no dependency, setting or public name that the task does not need.
- If the goal cannot be met without a wider change, say so before you make it.`,
  },
  {
    id: 'honest-tests',
    version: 1,
    kind: 'constraint',
    description: 'Never make a check pass by weakening it, and claim only what was run.',
    body: `- Do not delete, skip or loosen a test, a type or a lint rule to get a pass. If a check is wrong, say why, and change it in the open.
- Do not special-case a test's input, or leave a stub where behaviour was asked for.
- A new test must fail without your change. See it fail once.
- Report the commands that you ran and their results. Name what you did not run.`,
  },
  {
    id: 'reuse-first',
    version: 1,
    kind: 'preference',
    description: 'Look for existing code and conventions before writing new ones.',
    body: `- Before you write a helper, search for what it would do with \`query_codebase\`, in two different wordings.
- Prefer calling or extending what exists to a near copy. If it almost fits, read its callers with \`who_calls\` before you change it.
- Follow the nearest similar code in naming, errors, logging and the layout of tests.
- Prefer a library that the project already depends on to a new one.`,
  },
  {
    id: 'fix-the-cause',
    version: 1,
    kind: 'strategy',
    description: 'Fix a bug from a failing test back to its cause, and then its whole kind.',
    requires: ['honest-tests'],
    body: `1. Reproduce the fault in the smallest test that fails for the reported reason.
2. Walk back from the symptom with \`who_calls\` and \`get_source\` to the first place where a value is wrong.
3. State the cause in one sentence. If you cannot, gather more evidence before you edit.
4. Fix it there, and not where it surfaced. A new guard, retry or default usually hides a cause.
5. Search for the same mistake elsewhere with \`find_references\` and \`query_codebase\`.
6. Run the new test, and the tests that \`get_impact\` names.

After two fixes that did not work, undo both and go back to step 2.`,
  },
  {
    id: 'change-an-interface',
    version: 1,
    kind: 'skill',
    description: 'Rename or reshape a function, type, endpoint or message without leaving a caller behind.',
    body: `1. Call \`declare_intent\` with the symbol's name in the goal.
2. List its uses with \`find_references\` and \`get_impact\`. Read the \`heuristic\` ones too: they may be real callers.
3. Call \`find_consumers\`. Other repositories, stored data and messages in flight do not change when you do.
4. With no outside consumer, change the definition, its overrides and every caller together.
5. Otherwise add the new form beside the old, make the old one delegate to it, and mark it deprecated. Remove it in a later change.
6. Search for the old name as text: strings, configuration and documents are not references.
7. Finish with \`check_alignment\`, and mend each caller that it reports as left behind.`,
  },
  {
    id: 'careful-change',
    version: 1,
    kind: 'profile',
    description: 'A default for everyday work: a small change, existing code reused, and honest tests.',
    members: ['stay-in-scope@1', 'honest-tests@1', 'reuse-first@1'],
    body: 'Enable it to add its members to every brief and intent.',
  },
];

export const BUILT_IN: (AssetVersion & { id: string; content: AssetContent })[] = [];

for (const { id, version, kind, description, requires = [], members = [], body } of TEXTS) {
  const lists = Object.entries({ requires, members }).filter(([, list]) => list.length > 0);
  const keys = [`name: ${id}`, `kind: ${kind}`, `description: ${JSON.stringify(description)}`];
  const frontMatter = [...keys, ...lists.map(([key, list]) => `${key}: [${list.join(', ')}]`)].join('\n');
  const content = { text: `---\n${frontMatter}\n---\n\n${body}\n`, companions: [] };
  BUILT_IN.push({
    id,
    version,
    kind,
    description,
    requires,
    conflicts: [],
    members: members.map((name) => `${name}:${BUILT_IN.find((each) => `${each.id}@${each.version}` === name)!.hash}`),
    hash: hashOf(content),
    bytes: Buffer.byteLength(content.text),
    origin: 'written',
    paths: [],
    content,
  });
}
