import { usePathname } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { found, LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { READER } from '../../api/view.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { counted, sentenceOf } from '../../ui/format.tsx';
import { Facts, Section, Stack } from '../../ui/layout.tsx';
import { NodeLink, NodeRow, PlaceLink } from '../../ui/links.tsx';
import { Prose } from '../../ui/prose.tsx';
import { BlindSpots, Loaded, Notice } from '../../ui/states.tsx';
import { Snippet } from '../highlighting/snippet.tsx';
import { NeedsCode } from '../live/needs-code.tsx';
import styles from './inspector.module.css';
import { OpenNotes } from './notes.tsx';
import { Entry, List } from './parts.tsx';
import { useRelated, UseRow } from './relations.tsx';
import { nodeInput, type Subject } from './subject.ts';

const MOST_SOURCE_LINES = 40;
const LONGEST_WHOLE_DOC = 400;

export function SymbolOverview({ subject }: { subject: Subject }): ReactNode {
  const { path, start, end, parent, signature } = subject;
  const related = useRelated(subject);
  const isInReader = usePathname() === READER;
  return (
    <>
      {isInReader && signature && <Snippet text={signature} language={path} />}
      <About subject={subject} />
      <Facts
        facts={{
          Place: <PlaceLink path={path} line={start} end={end} />,
          Inside: parent && parent !== path && <NodeLink id={parent} />,
          Size: counted(end - start + 1, 'line'),
        }}
      />
      <Anchors subject={subject} />
      <OpenNotes subject={subject} />
      {!isInReader && (
        <NeedsCode>
          <Source subject={subject} />
        </NeedsCode>
      )}
      <Loaded query={related}>
        {(answer) =>
          'members' in answer && (
            <List title="Members" items={answer.members} total={answer.totals.members} shownAtFirst={20}>
              {(member) => (
                <NodeRow key={member.id} node={member} label={member.name} detail={`line ${member.start}`} />
              )}
            </List>
          )
        }
      </Loaded>
    </>
  );
}

export function FileOverview({ subject }: { subject: Subject }): ReactNode {
  const query = useOperation('get_file_summary', { repo: subject.repo, path: subject.target, budget: LARGEST_BUDGET });
  return (
    <Loaded query={query}>
      {(answer) =>
        'file' in answer && (
          <>
            <About
              subject={{
                ...subject,
                doc: subject.doc?.startsWith('@') ? answer.file.summary : (subject.doc ?? answer.file.summary),
              }}
            />
            <Facts
              facts={{
                Path: <PlaceLink path={subject.path} />,
                Language: answer.file.language,
                Size: counted(answer.file.line_count, 'line'),
                'Imported by': answer.file.importer_count > 0 && counted(answer.file.importer_count, 'file'),
              }}
            />
            <BlindSpots spots={answer.blind_spots} />
            <Anchors
              subject={{ ...subject, anchors: [answer.file, ...answer.symbols].flatMap(({ anchors = [] }) => anchors) }}
            />
            <OpenNotes subject={subject} />
            <List
              title="Symbols"
              items={answer.symbols}
              total={answer.file.symbol_count - answer.file.unlisted_fields}
              shownAtFirst={60}
            >
              {(symbol) => (
                <NodeRow
                  key={symbol.id}
                  node={symbol}
                  label={symbol.name}
                  depth={symbol.depth}
                  detail={
                    symbol.deprecated === undefined ? `line ${symbol.start}` : <Badge tone="warning">Deprecated</Badge>
                  }
                />
              )}
            </List>
          </>
        )
      }
    </Loaded>
  );
}

export function FolderOverview({ subject }: { subject: Subject }): ReactNode {
  const query = useOperation('get_file_summary', { repo: subject.repo, path: subject.target, budget: LARGEST_BUDGET });
  const isInReader = usePathname() === READER;
  return (
    <Loaded query={query}>
      {(answer) =>
        'folder' in answer && (
          <>
            <About subject={subject} />
            <Facts
              facts={{
                Path: subject.path !== '.' && <PlaceLink path={subject.path} />,
                Size: `${counted(answer.folder.file_count, 'file')}, ${counted(answer.folder.line_count, 'line')}`,
                Languages: answer.folder.languages.join(', '),
              }}
            />
            <OpenNotes subject={subject} />
            {/* The reader lists them all itself. */}
            <List
              title={isInReader ? 'Described files' : 'Contents'}
              items={answer.entries.filter(
                ({ depth, summary, model_summary }) => depth === 0 && (!isInReader || summary || model_summary),
              )}
              shownAtFirst={30}
            >
              {({ path, file_count, line_count = 0, skipped, summary, model_summary }) => (
                <NodeRow
                  key={path}
                  node={{ id: path, type: file_count ? 'Directory' : 'File' }}
                  detail={file_count ? counted(file_count, 'file') : skipped ? 'Skipped' : counted(line_count, 'line')}
                >
                  {summary ? <Prose text={summary} /> : model_summary && <Prose {...model_summary} />}
                </NodeRow>
              )}
            </List>
          </>
        )
      }
    </Loaded>
  );
}

export function KeyOverview({ subject }: { subject: Subject }): ReactNode {
  const answer = found(useOperation('get_node', nodeInput(subject.repo, subject.id)).data);
  const contacts = answer?.contacts ?? [];
  const titles = { PROVIDES: 'Provided by', CONSUMES: 'Used by' };
  return (
    <>
      {Object.entries(titles).map(([type, title]) => (
        <List
          key={type}
          title={title}
          items={contacts.filter((contact) => contact.type === type)}
          none="Nothing found in this repository."
        >
          {(contact, index) => <UseRow key={index} id={contact.from} {...contact} />}
        </List>
      ))}
      {answer?.page.next_offset && (
        <Notice>
          These are the first {answer.page.count} of {answer.page.total}.
        </Notice>
      )}
    </>
  );
}

function About({ subject: { doc, model_summary, deprecated } }: { subject: Subject }): ReactNode {
  if (!doc && !model_summary && deprecated === undefined) return null;
  return (
    <Stack gap={2}>
      {deprecated !== undefined && <Notice tone="warning">Deprecated. {deprecated}</Notice>}
      {doc && <Doc text={doc} />}
      {model_summary && <Prose {...model_summary} />}
    </Stack>
  );
}

/** A long doc comment would push all else out of sight. */
function Doc({ text }: { text: string }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole || text.length <= LONGEST_WHOLE_DOC ? text : text.split(/\n\s*\n/, 1)[0]!;
  return (
    <>
      <Prose text={shown} isWrapped />
      {shown !== text && (
        <Button size="small" variant="ghost" className={styles.more} onClick={() => setWhole(true)}>
          Show the whole comment
        </Button>
      )}
    </>
  );
}

function Anchors({ subject: { anchors = [], path } }: { subject: Subject }): ReactNode {
  return (
    <List title="Anchors" items={anchors}>
      {({ kind, text, line, notes }, index) => (
        <Entry
          key={index}
          title={
            <>
              <Badge tone="accent">{sentenceOf(kind)}</Badge> {text}
            </>
          }
          detail={
            <PlaceLink path={path} line={line}>
              line {line}
            </PlaceLink>
          }
        >
          {notes && <Prose text={notes} />}
        </Entry>
      )}
    </List>
  );
}

function Source({ subject: { repo, path, start, end } }: { subject: Subject }): ReactNode {
  const last = Math.min(end, start + MOST_SOURCE_LINES - 1);
  const query = useOperation('get_source', { repo, path, start_line: start, end_line: last, budget: 50_000 });
  return (
    <Section title="Source">
      <Loaded query={query}>
        {({ excerpts: [excerpt] }) =>
          excerpt && <Snippet text={unindented(excerpt.lines)} language={path} firstLine={start} />
        }
      </Loaded>
      {last < end && (
        <PlaceLink path={path} line={last + 1} className="">
          Read {counted(end - last, 'more line')}
        </PlaceLink>
      )}
    </Section>
  );
}

function unindented(lines: string[]): string {
  const [indent] = /^\s*/.exec(lines[0] ?? '')!;
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)).join('\n');
}
