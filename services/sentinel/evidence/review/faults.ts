import type { Gap } from '../../../../contracts/operations/evidence/shapes.ts';
import { isSource } from '../../../../graph/answers/blind-spots.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { remembered } from '../../../../graph/answers/remember.ts';
import { oneLine } from '../../../../graph/answers/views.ts';
import { annotationsOf, type PlacedAnnotation } from '../../../../graph/intent/annotations.ts';
import { rulesOf } from '../../../../graph/rules/rules.ts';
import { violationsOf } from '../../../../graph/rules/violations.ts';
import { isWithin } from '../../../../graph/tree.ts';
import { CONSTANT_VALIDATOR } from '../../findings/checks/constant-validator.ts';
import { inventoryOf } from '../../findings/checks/inventory.ts';
import { otherLanguagesIn } from '../../findings/checks/languages.ts';
import { STUB } from '../../findings/checks/stub.ts';
import { nodesOf, perCall, type Subject } from '../subjects.ts';

const annotationsIn = perCall(annotationsOf);
const violationsIn = perCall((context) => violationsOf(context));
const stubsIn = remembered(async (context: Context) => {
  const inventory = await inventoryOf(context, undefined);
  // A validator that accepts everything is as unfinished as a function that says so.
  const outcomes = await Promise.all([STUB, CONSTANT_VALIDATOR].map((check) => check.run(inventory)));
  return outcomes
    .flatMap((outcome) => ('found' in outcome ? outcome.found : []))
    .filter(({ severity }) => severity === 'critical' || severity === 'high');
});

/** What speaks against a subject, besides its decisions and tests: rules, stubs and contradictions. */
export async function faultsOf(context: Context, subject: Subject): Promise<Gap[]> {
  if (context.sight.level !== 'code' || subject.files.length === 0) return [];
  const [annotations, stubs, broken] = await Promise.all([
    annotationsIn(context),
    stubsIn(context),
    ruleGaps(context, subject),
  ]);
  return [
    ...broken,
    ...stubs
      .filter(({ symbol }) => subject.holds(symbol!))
      .map(({ path, line, message }): Gap => ({
        kind: 'stub',
        allows: 'partial',
        text: message.slice(0, -1),
        path,
        line,
      })),
    ...annotations.filter((each) => each.type === 'contradiction' && isOn(subject, each)).map(contradictionGap),
  ];
}

/** The code of a subject that the index does not hold as it is. */
export function unreadIn({ tree, header }: Context, { files }: Subject): Gap[] {
  const gap = { kind: 'unchecked', allows: 'unverified' } as const;
  return [
    ...files
      .filter((path) => tree.file(path)?.status !== 'indexed')
      .map((path) => ({ ...gap, text: 'it could not be read whole', path, line: 1 })),
    ...(header.fresh ? [] : [{ ...gap, text: 'the index is not fresh, so later edits were not checked' }]),
  ];
}

/** Its code in which a stub would go unseen. */
export function unmarkedIn({ files }: Subject): Gap[] {
  const others = otherLanguagesIn(files.filter(isSource));
  return others
    ? [{ kind: 'unchecked', allows: 'unverified', text: `${others}, so no stub was looked for there` }]
    : [];
}

async function ruleGaps(context: Context, subject: Subject): Promise<Gap[]> {
  const [{ violations, unchecked, doubts }, { rules }] = await Promise.all([violationsIn(context), rulesOf(context)]);
  const near = violations.filter(({ path }) => subject.files.includes(path));
  const nodes = near.some(({ path }) => !subject.holds(path)) ? await nodesOf(context, subject) : [];
  const own = near.filter(
    ({ path, line }) =>
      subject.holds(path) || nodes.some((node) => node.path === path && node.start <= line && line <= node.end),
  );
  const bearing = unchecked.filter(
    ({ rule }) => !rule || subject.files.some((path) => rules.find(({ id }) => id === rule)!.governs(path)),
  );
  return [
    ...own.map(({ rule, priority, message, path, line }): Gap => {
      const allows = priority === 'critical' || priority === 'high' ? 'drift' : 'partial';
      return { kind: 'broken_rule', allows, text: `it ${message} (${priority} rule ${rule})`, path, line };
    }),
    ...doubts
      .filter(({ path }) => subject.holds(path))
      .map(({ rule, path, reason }): Gap => {
        const text = `the rule ${rule} was not checked in full: ${reason}`;
        return { kind: 'unchecked', allows: 'unverified', text, path, line: 1 };
      }),
    ...bearing.map(({ rule, reason }): Gap => {
      const text = `${rule ? `the rule ${rule} was` : 'the rules were'} not checked: ${reason}`;
      return { kind: 'unchecked', allows: 'unverified', text };
    }),
  ];
}

function isOn({ id, files, holds }: Subject, { now, to, target }: PlacedAnnotation): boolean {
  return [now ?? target.pin, ...(to ? [to] : [])].some((code) =>
    code.type === 'Directory' ? files.every((path) => isWithin(path, code.id)) : code.id === id || holds(code.id),
  );
}

function contradictionGap({ id, text, author, lines, now }: PlacedAnnotation): Gap {
  const place = lines ?? (now?.start ? now : undefined);
  return {
    kind: 'contradiction',
    allows: 'partial',
    text: `contradiction ${id} is open [by ${author.kind === 'agent' ? 'an' : 'a'} ${author.kind}]: ${oneLine(text)}`,
    ...(place && { path: place.path, line: place.start }),
  };
}
