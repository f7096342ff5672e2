import { File, StickyNote } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { useSelection } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { NoteForm } from '../annotations/note-form.tsx';
import { NeedsCode, useSeesCode } from '../live/needs-code.tsx';
import { Header } from './header.tsx';
import { LazyMarkdown } from './lazy-markdown.ts';
import { NoteOffer } from './note-offer.tsx';
import styles from './reader.module.css';
import { type Lines, linesIn, textOf, useNotesIn, useSource } from './source.ts';
import { SourceView } from './source-view.tsx';

const FORMS = [
  { value: 'rendered', label: 'Rendered' },
  { value: 'source', label: 'Source' },
] as const;
/** Markdown is laid out in one go, which past this many characters would hold up the page. */
const LONGEST_RENDERED = 300_000;

interface FileViewProps {
  path: string;
  language?: string;
  symbol?: Lines;
}

export function FileView(props: FileViewProps): ReactNode {
  if (useSeesCode()) return <ReadableFile {...props} />;
  return (
    <>
      <Header path={props.path} />
      <NeedsCode />
    </>
  );
}

function ReadableFile({ path, language, symbol }: FileViewProps): ReactNode {
  const source = useSource(path);
  const notes = useNotesIn(path);
  const chosen = linesIn(useSelection().line);
  const [{ form: asked }, setView] = useQueryStates({ form: parseAsString, line: parseAsString });
  const [noted, setNoted] = useState<Lines>();
  const canRender =
    language === 'markdown' &&
    source.data &&
    'lines' in source.data &&
    source.data.lines.reduce((sum, line) => sum + line.length, 0) <= LONGEST_RENDERED;
  const form = canRender && !chosen && asked !== 'source' ? 'rendered' : 'source';
  return (
    <>
      <Header path={path}>
        {chosen && (
          <Button size="small" variant="ghost" icon={StickyNote} onClick={() => setNoted(chosen)}>
            Note on {textOf(chosen)}
          </Button>
        )}
        {canRender && (
          <Segmented
            label="Form"
            options={FORMS}
            value={form}
            onChange={(next) => setView({ form: next === 'source' ? next : null, line: null })}
          />
        )}
      </Header>
      <Loaded query={source}>
        {({ lines, links }) => {
          if (lines.length <= 1 && !lines[0]) return <Empty icon={File} title="This file is empty" />;
          return (
            <NoteOffer onAccept={setNoted}>
              {form === 'source' ? (
                <SourceView {...{ path, lines, links, notes, symbol, chosen }} />
              ) : (
                <div className={styles.page} tabIndex={0} role="region" aria-label={path}>
                  <LazyMarkdown path={path} lines={lines} notes={notes} />
                </div>
              )}
            </NoteOffer>
          );
        }}
      </Loaded>
      {noted && <NoteForm target={`${path}:${textOf(noted)}`} onClose={() => setNoted(undefined)} />}
    </>
  );
}
