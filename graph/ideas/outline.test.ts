import { expect, test } from 'vitest';
import { outlineOf } from './outline.ts';
import { isPlan } from './plan-names.ts';

test('a plan is known by its name', () => {
  const plans = [
    'PLAN.md',
    'a/Test-Plan.MD',
    'masterplan.md',
    'planning.md',
    'PlanTemplate.md',
    'x.plan.md',
    'plant-plan.md',
  ];
  const others = [
    'explanation.md',
    'EXPLANATIONS.md',
    'control-plane.md',
    'PlantUML.md',
    'planets.md',
    'plans/a.md',
    'plan.txt',
  ];
  expect([...plans, ...others].filter(isPlan)).toEqual(plans);
});

test('an outline takes the title, the first prose and the checklist, and nothing from code or comments', () => {
  const text = `Move *billing*
===

![badge](b.svg)

> For agents: follow each step.

We move [billing](x.md) to its
own service.

\`\`\`sh
# no heading
- [ ] no step
\`\`\`

<!-- - [ ] nor this -->

## Steps

1. [X] Copy
   * [ ] **Verify** it
- [a link](b.md)
`;
  expect(outlineOf('plan.md', text)).toEqual({
    title: 'Move billing',
    opening: 'We move billing to its own service.',
    headings: [{ text: 'Steps', line: 18 }],
    checklist: { done: 1, total: 2, next: [{ text: 'Verify it', line: 21 }] },
  });
});

test('front matter or the name of the file stands in for a title', () => {
  expect(outlineOf('a.plan.md', '---\nname: Cache\noverview: "Add a cache."\n---\n\n## One\n## Two\n')).toEqual({
    title: 'Cache',
    opening: 'Add a cache.',
    headings: [
      { text: 'One', line: 6 },
      { text: 'Two', line: 7 },
    ],
  });
  expect(outlineOf('a/empty-plan.md', '')).toEqual({ title: 'empty-plan', headings: [] });
});

test.each([
  ['**Date**: 3 May  \n**Status**: Ready\n\n## Why\n\nWe move to  \na new office.', 'We move to a new office.'],
  ['**Date**: 3 May  \n**Status**: Ready\n\n## A\n\n## B\n\nThen we run the script.', 'Date: 3 May; Status: Ready'],
  ['**Goal:** Move to a new office.\n\nThen we run the script.', 'Goal: Move to a new office.'],
])('the opening of %j keeps its words apart, and is early prose sooner than fields', (text, opening) => {
  expect(outlineOf('plan.md', `# Move\n\n${text}\n`).opening).toBe(opening);
});
