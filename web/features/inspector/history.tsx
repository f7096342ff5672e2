import type { ReactNode } from 'react';
import { useOperation, usePages, found } from '../../api/operations.ts';
import { counted } from '../../ui/format.tsx';
import { Facts, Section } from '../../ui/layout.tsx';
import { NodeRow, PlaceLink } from '../../ui/links.tsx';
import { More } from '../../ui/paging.tsx';
import { Loaded } from '../../ui/states.tsx';
import styles from './inspector.module.css';
import { Entry, List, Remarks } from './parts.tsx';
import { PAGE_BUDGET, type Subject } from './subject.ts';

export function History({ subject }: { subject: Subject }): ReactNode {
  const { repo, target, path } = subject;
  const query = usePages('get_history', { repo, target, budget: PAGE_BUDGET });
  const commits = query.data?.pages.flatMap((page) => found(page)?.commits ?? []) ?? [];
  return (
    <>
      <Owners subject={subject} />
      <Loaded query={{ ...query, data: query.data?.pages[0] }} label="Reading the history">
        {({ churn, gaps, totals, authors, co_changes, hot_spots }) => (
          <>
            <Remarks texts={gaps.map(({ text }) => text)} />
            {churn && churn.former_paths.length > 0 && <Facts facts={{ Formerly: churn.former_paths.join(', ') }} />}
            <List title="Recent authors" items={authors} total={totals.authors}>
              {({ name, email, commits, last }) => (
                <Entry key={email + name} title={name} detail={`${counted(commits, 'commit')}, last on ${last}`} />
              )}
            </List>
            <List title="Changed most lately" items={hot_spots} total={totals.hot_spots}>
              {(spot) => (
                <NodeRow
                  key={spot.path}
                  node={{ id: spot.path, type: 'File' }}
                  detail={counted(spot.changes, 'change')}
                />
              )}
            </List>
            <List title="Changes together with" items={co_changes} total={totals.co_changes}>
              {({ from, to, together, hidden_coupling }) => (
                <NodeRow
                  key={from + to}
                  node={{ id: to === path ? from : to, type: 'File' }}
                  detail={counted(together, 'time')}
                >
                  {subject.kind === 'folder' && `With ${from}. `}
                  {hidden_coupling && 'No import joins them.'}
                </NodeRow>
              )}
            </List>
            <List
              title="Commits"
              items={commits}
              total={totals.commits ?? 0}
              shownAtFirst={Infinity}
              none={gaps.length > 0 ? 'Could not tell.' : 'No commit has touched it.'}
            >
              {({ id, subject, author, date }) => (
                <Entry key={id} title={subject ?? 'Its message is hidden from you'}>
                  {author} · {date} · <code>{id.slice(0, 7)}</code>
                </Entry>
              )}
            </List>
            <More query={query} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Owners({ subject: { repo, target, kind } }: { subject: Subject }): ReactNode {
  const query = useOperation('get_owner', { repo, target, budget: PAGE_BUDGET });
  return (
    <Section title="Owner">
      <Loaded query={query}>
        {({ groups, notes, problems, page }) => (
          <>
            {notes.map((note) => (
              <p key={note} className={styles.remark}>
                {note}
              </p>
            ))}
            {groups.length > 0 && (
              <ul>
                {groups.map(({ owners, rules, files }, index) => (
                  <Entry
                    key={index}
                    title={owners.join(', ') || 'Nobody'}
                    detail={kind === 'folder' && counted(files, 'file')}
                  >
                    {rules.length === 0 && 'No rule of CODEOWNERS matches.'}
                    {rules.map(({ path, line, pattern }) => (
                      <div key={line}>
                        By <code>{pattern}</code> in <PlaceLink path={path} line={line} />
                      </div>
                    ))}
                  </Entry>
                ))}
              </ul>
            )}
            {page.next_offset && <p className={styles.remark}>And {page.total - page.count} more.</p>}
            {problems.total > 0 && (
              <Remarks
                texts={[`CODEOWNERS has ${counted(problems.total, 'problem')}, so this may not be what was meant.`]}
              />
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
