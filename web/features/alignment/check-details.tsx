import type { ReactNode } from 'react';
import { type GoalSource, PROBLEM_TITLES } from '../../../contracts/alignment.ts';
import { qualifiedNameOfId } from '../../../contracts/graph.ts';
import type { Aspect, Problem } from '../../../contracts/operations/alignment/check-alignment.ts';
import type { Answer } from '../../api/operations.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { CopyButton } from '../../ui/button.tsx';
import { capitalised, counted, sentenceOf, Time } from '../../ui/format.tsx';
import { Facts, Row, Section, Stack } from '../../ui/layout.tsx';
import { PlaceLink } from '../../ui/links.tsx';
import { actorName, Remark, Ruled } from '../../ui/listing.tsx';
import { ExactProse } from '../../ui/prose.tsx';
import { VerdictBadge } from '../feature/verdict.tsx';
import { SeverityBadge } from '../sentinel/labels.tsx';

export type Check = Answer<'list_alignment_checks'>['checks'][number];

const SOURCES: Record<GoalSource, string> = {
  declared: 'Declared beforehand',
  given: 'Given with this check',
  inferred: 'Inferred from the branch and commits',
};
const TONES: Record<Aspect['status'], Tone> = { clean: 'good', found: 'warning', not_checked: 'neutral' };

export function CheckDetails({ check }: { check: Check }): ReactNode {
  const { verdict, goal, base, files, worktree, checked_at, checked_by } = check;
  const { reasons, aspects, notes, problems, tests, test_count } = check.details!;
  return (
    <Stack gap={5}>
      <Stack>
        <Row>
          <VerdictBadge verdict={verdict} />
        </Row>
        {reasons.length > 0 && <p>{capitalised(reasons.join('; '))}.</p>}
        <Facts
          facts={{
            Goal: goal ? (
              <>
                <ExactProse text={goal.text} />
                <Remark>{SOURCES[goal.source]}</Remark>
              </>
            ) : (
              'None'
            ),
            Work: `${counted(files, 'file')} in ${worktree}${base ? `, since ${base.replace(/^([\da-f]{10})[\da-f]{30,}$/, '$1')}` : ''}`,
            Checked: (
              <>
                <Time at={checked_at} />
                {checked_by && `, by ${actorName(checked_by)}`}
              </>
            ),
          }}
        />
      </Stack>
      {Object.entries(PROBLEM_TITLES).map(([kind, title]) => (
        <Problems
          key={kind}
          title={title}
          problems={problems.filter((each) => each.kind === kind)}
          ownCount={check.problems[kind] ?? 0}
        />
      ))}
      <Section title="What was checked">
        <Ruled>
          {aspects.map(({ name, status, reason }) => (
            <li key={name}>
              <Row justify="space-between">
                {sentenceOf(name)}{' '}
                <Badge tone={TONES[status]}>{status === 'found' ? 'Problem' : sentenceOf(status)}</Badge>
              </Row>
              {reason && <Remark>{capitalised(reason)}</Remark>}
            </li>
          ))}
        </Ruled>
      </Section>
      <Section
        title="Tests to run"
        count={test_count}
        actions={
          tests.length > 0 && <CopyButton label="Copy the paths" text={tests.map(({ path }) => path).join('\n')} />
        }
      >
        {tests.length > 0 && (
          <Ruled>
            {tests.map(({ path, reason }) => (
              <li key={path}>
                <PlaceLink path={path} />
                <Remark>{reason}</Remark>
              </li>
            ))}
          </Ruled>
        )}
        {test_count === 0 && <Remark>No test is known to reach this work.</Remark>}
        <NotKept count={test_count - tests.length} />
      </Section>
      <Remark>
        {notes.join(' ')} {problems.length > 0 && 'Lines are those of the work as it was then.'}
      </Remark>
    </Stack>
  );
}

/** `ownCount` is of all that were found in this repository. */
function Problems({ title, problems, ownCount }: { title: string; problems: Problem[]; ownCount: number }): ReactNode {
  const dropped = ownCount - problems.filter(({ repository }) => !repository).length;
  if (problems.length + dropped === 0) return null;
  return (
    <Section title={title} count={problems.length + dropped}>
      <Ruled>
        {problems.map(({ repository, severity, id, path, line, reason }, index) => (
          <li key={index}>
            <Row wraps>
              {repository && <Badge>{repository}</Badge>}
              <PlaceLink repo={repository} path={path} line={line} />
              {id && <code>{qualifiedNameOfId(id)}</code>}
              {severity && <SeverityBadge severity={severity} />}
            </Row>
            <Remark>
              <ExactProse text={reason} />
            </Remark>
          </li>
        ))}
      </Ruled>
      <NotKept count={dropped} />
    </Section>
  );
}

function NotKept({ count }: { count: number }): ReactNode {
  return count > 0 && <Remark>The history does not keep the other {count.toLocaleString('en')}.</Remark>;
}
