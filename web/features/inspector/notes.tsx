import { Plus, StickyNote } from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useState } from 'react';
import type { AnnotationView } from '../../../contracts/operations/intent/annotations.ts';
import { type Answer, found, useOperation, usePages } from '../../api/operations.ts';
import { Button } from '../../ui/button.tsx';
import { Card, Row, Section, Stack } from '../../ui/layout.tsx';
import { shortName } from '../../ui/links.tsx';
import { More } from '../../ui/paging.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { Note } from '../annotations/note.tsx';
import { NoteForm } from '../annotations/note-form.tsx';
import { NeedsCode, useSeesCode } from '../live/needs-code.tsx';
import { PAGE_BUDGET, type Subject } from './subject.ts';

const IN_OVERVIEW = 2;
const FILTERS = [
  { value: 'active', label: 'Open' },
  { value: 'all', label: 'All' },
] as const;

export function Notes({ subject }: { subject: Subject }): ReactNode {
  return (
    <NeedsCode>
      <NoteList subject={subject} />
    </NeedsCode>
  );
}

function NoteList({ subject }: { subject: Subject }): ReactNode {
  const [status, setStatus] = useQueryState(
    'notes',
    parseAsStringLiteral(['active', 'all']).withDefault('active').withOptions({ history: 'replace' }),
  );
  const [isAdding, setAdding] = useState(false);
  const query = usePages('list_annotations', {
    repo: subject.repo,
    target: targetOf(subject),
    status,
    budget: PAGE_BUDGET,
  });
  const notes = query.data?.pages.flatMap((page) => found(page)?.annotations ?? []) ?? [];
  return (
    <Stack>
      <Row justify="space-between">
        <Segmented label="Which notes" options={FILTERS} value={status} onChange={setStatus} />
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Pin a note
        </Button>
      </Row>
      <Loaded query={{ ...query, data: query.data?.pages[0] }}>
        {() =>
          notes.length === 0 ? (
            <Empty icon={StickyNote} title={status === 'active' ? 'No open notes' : 'No notes'}>
              Agents see a note whenever they ask about its code.
            </Empty>
          ) : (
            notes.map((note) => <NoteCard key={note.id} note={note} subject={subject} />)
          )
        }
      </Loaded>
      <More query={query} />
      {isAdding && (
        <NoteForm
          target={targetOf(subject)}
          label={
            subject.path && subject.kind !== 'group'
              ? subject.id
              : subject.kind === 'package'
                ? shortName(subject.id)
                : subject.name
          }
          onClose={() => setAdding(false)}
        />
      )}
    </Stack>
  );
}

/** The newest few, for an overview. */
export function OpenNotes({ subject }: { subject: Subject }): ReactNode {
  const open = useOpenNotes(subject);
  if (!open?.page.total) return null;
  return (
    <Section title="Open notes" count={open.page.total}>
      {open.annotations.slice(0, IN_OVERVIEW).map((note) => (
        <NoteCard key={note.id} note={note} subject={subject} />
      ))}
    </Section>
  );
}

export function useOpenNotes(subject: Subject | undefined): Answer<'list_annotations'> | undefined {
  return found(
    useOperation(
      'list_annotations',
      useSeesCode() ? subject && { repo: subject.repo, target: targetOf(subject), budget: PAGE_BUDGET } : undefined,
    ).data,
  );
}

function NoteCard({ note, subject }: { note: AnnotationView; subject: Subject }): ReactNode {
  return (
    <Card>
      <Note note={note} showsPlace={note.kind !== 'node' || note.target.now?.id !== subject.id} />
    </Card>
  );
}

function targetOf({ kind, name, target }: Subject): string {
  return kind === 'package' ? name : target;
}
