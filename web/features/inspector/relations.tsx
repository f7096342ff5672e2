import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { packageNameOfId, qualifiedNameOfId } from '../../../contracts/graph.ts';
import type { Link } from '../../../contracts/operations/get-related.ts';
import type { Use, UsesAnswer } from '../../../contracts/operations/uses.ts';
import { LARGEST_BUDGET, type Output, useOperation } from '../../api/operations.ts';
import { NodeRow, PlaceLink, shortName } from '../../ui/links.tsx';
import { BlindSpots, Loaded } from '../../ui/states.tsx';
import styles from './inspector.module.css';
import { Entry, List, Remarks } from './parts.tsx';
import type { Subject } from './subject.ts';

/** About a thousand uses. */
const USES_BUDGET = 150_000;
const INCOMING: Record<Use['kind'], string> = {
  call: 'Callers',
  subclass: 'Extended by',
  implementation: 'Implemented by',
  override: 'Overridden by',
  reference: 'Referred to by',
  import: 'Imported by',
};
const OUTGOING: Partial<Record<Link['type'], string>> = {
  EXTENDS: 'Extends',
  IMPLEMENTS: 'Implements',
  OVERRIDES: 'Overrides',
  CALLS: 'Calls',
  REFERENCES: 'Refers to',
};

export function useRelated({ repo, target }: Subject): UseQueryResult<Output<'get_related'>> {
  return useOperation('get_related', { repo, target, budget: USES_BUDGET });
}

export function SymbolRelations({ subject }: { subject: Subject }): ReactNode {
  const uses = useOperation('find_references', { repo: subject.repo, target: subject.target, budget: USES_BUDGET });
  const isCallable = ['Function', 'Method', 'Class'].includes(subject.type);
  return (
    <>
      <Loaded query={uses}>{(answer) => <Uses answer={answer} asked={isCallable ? 'call' : 'reference'} />}</Loaded>
      <Outgoing subject={subject} />
    </>
  );
}

export function FileRelations({ subject }: { subject: Subject }): ReactNode {
  const summary = useOperation('get_file_summary', {
    repo: subject.repo,
    path: subject.target,
    budget: LARGEST_BUDGET,
  });
  return (
    <>
      <Loaded query={summary}>
        {(answer) =>
          'file' in answer && (
            <List title="Imports" items={answer.imports} total={answer.file.import_count} none="None found.">
              {({ line, specifier, to }, index) =>
                to ? (
                  <NodeRow
                    key={index}
                    node={{ id: to, type: packageNameOfId(to) ? 'Package' : 'File' }}
                    label={specifier}
                    detail={<LineLink path={subject.path} line={line} />}
                  />
                ) : (
                  <Entry
                    key={index}
                    title={specifier}
                    detail={
                      <>
                        Could not be resolved <LineLink path={subject.path} line={line} />
                      </>
                    }
                  />
                )
              }
            </List>
          )
        }
      </Loaded>
      <Importers subject={subject} />
      <Outgoing subject={subject} />
    </>
  );
}

export function Importers({ subject: { repo, kind, name, target } }: { subject: Subject }): ReactNode {
  const query = useOperation('who_imports', { repo, path: kind === 'package' ? name : target, budget: USES_BUDGET });
  return <Loaded query={query}>{(answer) => <Uses answer={answer} asked="import" />}</Loaded>;
}

/** Who uses something, and where. */
export function UseRow({
  id,
  path,
  line,
  children,
}: {
  id: string;
  path: string;
  line: number;
  children?: ReactNode;
}): ReactNode {
  const isSymbol = qualifiedNameOfId(id) !== undefined;
  const place = (
    <PlaceLink path={path} line={line} className={styles.place}>
      {isSymbol ? `${shortName(path)}:${line}` : `line ${line}`}
    </PlaceLink>
  );
  return (
    <NodeRow node={{ id }} label={isSymbol ? undefined : path.split('/').slice(-2).join('/')} detail={place}>
      {children}
    </NodeRow>
  );
}

function Uses({
  answer: { uses, heuristic, totals, notes, blind_spots },
  asked,
}: {
  answer: UsesAnswer;
  asked: Use['kind'];
}): ReactNode {
  const none = totals.heuristic > 0 || blind_spots ? 'None that could be resolved.' : 'None found.';
  const row = ({ from, path, line, code, via }: Use, index: number): ReactNode => (
    <UseRow key={index} id={from} path={path} line={line}>
      {code && (
        <code className={`${styles.quote} truncate`} title={code}>
          {code}
        </code>
      )}
      {via && `Through ${via.as === 'heir' ? '' : `the ${via.as} `}${shortName(via.id)}`}
    </UseRow>
  );
  return (
    <>
      {(Object.keys(INCOMING) as Use['kind'][]).map((kind) => (
        <List
          key={kind}
          title={INCOMING[kind]}
          items={uses.filter((use) => use.kind === kind)}
          total={totals[kind]}
          none={kind === asked ? none : undefined}
          shownAtFirst={kind === asked ? 8 : 4}
        >
          {row}
        </List>
      ))}
      <List
        title="Possible uses"
        items={heuristic}
        total={totals.heuristic}
        remark="The name matches, but these could not be resolved and may mean something else."
        shownAtFirst={3}
      >
        {row}
      </List>
      <Remarks texts={notes} />
      <BlindSpots spots={blind_spots} />
    </>
  );
}

function Outgoing({ subject }: { subject: Subject }): ReactNode {
  const { path } = subject;
  return (
    <Loaded query={useRelated(subject)}>
      {(answer) =>
        'outgoing' in answer && (
          <>
            {Object.entries(OUTGOING).map(([type, title]) => (
              <List key={type} title={title} items={answer.outgoing.filter((link) => link.type === type)}>
                {({ to, line }) => <NodeRow key={to} node={{ id: to }} detail={<LineLink path={path} line={line} />} />}
              </List>
            ))}
            <List title="Calls that could not be resolved" items={answer.unresolved} total={answer.totals.unresolved}>
              {({ name, line }, index) => (
                <Entry key={index} title={name} detail={<LineLink path={path} line={line} />} />
              )}
            </List>
          </>
        )
      }
    </Loaded>
  );
}

function LineLink({ path, line }: { path: string; line: number }): ReactNode {
  return (
    <PlaceLink path={path} line={line} className={styles.place}>
      line {line}
    </PlaceLink>
  );
}
