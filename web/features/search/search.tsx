import { Search as SearchIcon } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { useQueryState } from 'nuqs';
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useId, useState } from 'react';
import { type Answer, found, useOperation } from '../../api/operations.ts';
import { useShortcut } from '../../api/shortcuts.ts';
import { READER, useGoTo, useRepo, useSelection } from '../../api/view.ts';
import { Badge, Key } from '../../ui/badge.tsx';
import { Spinner } from '../../ui/button.tsx';
import { Modal, ModalTitle } from '../../ui/dialog.tsx';
import { counted } from '../../ui/format.tsx';
import { shortName } from '../../ui/links.tsx';
import { NodeIcon } from '../../ui/node-icon.tsx';
import { BlindSpots, Empty, Loaded, Notice } from '../../ui/states.tsx';
import { isSetting } from '../frame/screens.ts';
import styles from './search.module.css';

type Ranking = Answer<'query_codebase'>;
type Hit = Ranking['hits'][number];

const MOST_HITS = 20;
const PAUSE_MILLISECONDS = 120;

/** The field in the top bar, and the panel that it opens. */
export function Search(): ReactNode {
  const [text, setText] = useQueryState('search', { history: 'replace' });
  useShortcut('/', () => setText(''));
  return (
    <>
      <button type="button" className={styles.opener} aria-keyshortcuts="/" onClick={() => setText('')}>
        <SearchIcon size={14} />
        <span className="truncate">Search the code</span>
        <Key>/</Key>
      </button>
      {text !== null && <SearchPanel text={text} setText={setText} />}
    </>
  );
}

function SearchPanel({ text, setText }: { text: string; setText(text: string | null): void }): ReactNode {
  const repo = useRepo();
  const screen = usePathname();
  const goTo = useGoTo();
  const { select } = useSelection();
  const id = useId();
  const query = useSettled(text.trim());
  const search = useOperation('query_codebase', query ? { repo, query, top_k: MOST_HITS, budget: 50_000 } : undefined, {
    keepsPrevious: true,
  });
  const ranking = query ? found(search.data) : undefined;
  const hits = ranking?.hits ?? [];
  const isBehind = query !== text.trim() || (query !== '' && search.isPlaceholderData) || search.isLoading;
  const [active, setActive] = useState(0);
  /** Enter may come before the hits for what was typed. */
  const [wish, setWish] = useState<{ inReader: boolean }>();

  function open(hit: Hit, inReader: boolean): void {
    const line = hit.type === 'File' && hit.start > 1 ? String(hit.start) : undefined;
    if (screen !== READER && (inReader || isSetting(screen))) return void goTo({ screen: READER, node: hit.id, line });
    setText(null);
    select(hit.id, line);
  }

  const grantWish = useEffectEvent(() => {
    setWish(undefined);
    if (wish && hits[active]) open(hits[active], wish.inReader);
  });
  useEffect(() => {
    if (wish && !isBehind) grantWish();
  }, [wish, isBehind]);
  useEffect(
    () => void document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' }),
    [id, active, query],
  );

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing) return;
    if (step && hits.length > 0) setActive((active + step + hits.length) % hits.length);
    else if (event.key === 'Enter') setWish({ inReader: event.shiftKey });
    else return;
    event.preventDefault();
  }

  return (
    <Modal isWide className={styles.panel} onClose={() => setText(null)}>
      <ModalTitle className="visually-hidden">Search</ModalTitle>
      <div className={styles.field}>
        {isBehind ? <Spinner /> : <SearchIcon size={14} />}
        <input
          role="combobox"
          aria-label="Search the code"
          aria-expanded={hits.length > 0}
          aria-controls={id}
          aria-activedescendant={hits[active] && `${id}-${active}`}
          placeholder="Describe what you are looking for, or type a name"
          autoComplete="off"
          spellCheck={false}
          maxLength={2000}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setActive(0);
            setWish(undefined);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <ul
        id={id}
        role="listbox"
        aria-label="Results"
        aria-busy={isBehind}
        className={styles.hits}
        hidden={hits.length === 0}
      >
        {hits.map((hit, index) => (
          <li
            key={hit.id}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={({ shiftKey }) => open(hit, shiftKey)}
          >
            <HitView hit={hit} />
          </li>
        ))}
      </ul>
      <div className={styles.remarks}>
        {query && !search.isLoading && <Loaded query={search}>{(answer) => <Remarks ranking={answer} />}</Loaded>}
      </div>
      <p className={styles.keys}>
        <span>
          <Key>↑</Key> <Key>↓</Key> Move
        </span>
        <span>
          <Key>Enter</Key> Select
        </span>
        {screen !== READER && (
          <span>
            <Key>Shift</Key> <Key>Enter</Key> Read the source
          </span>
        )}
        <span>Ranked as it is for agents</span>
      </p>
    </Modal>
  );
}

function HitView({ hit }: { hit: Hit }): ReactNode {
  const about = hit.summary ?? hit.model_summary?.text ?? hit.signature;
  return (
    <>
      <div className={styles.title}>
        <NodeIcon type={hit.type} />
        <strong className="truncate">{shortName(hit.id)}</strong>
        {hit.deprecated !== undefined && <Badge tone="warning">Deprecated</Badge>}
        {hit.standing && <Badge>{hit.standing}</Badge>}
        {hit.model_only && <Badge tone="model">No word matches</Badge>}
        <span className={`${styles.place} truncate`}>
          {hit.type === 'File' ? hit.path : `${hit.path}:${hit.start}`}
        </span>
      </div>
      {about && (
        <div className={styles.about}>
          {!hit.summary && hit.model_summary && <Badge tone="model">By a model</Badge>}
          <span className="truncate">{about}</span>
        </div>
      )}
    </>
  );
}

function Remarks({ ranking: { hits, semantic, notes = [], left_out, blind_spots } }: { ranking: Ranking }): ReactNode {
  return (
    <>
      {hits.length === 0 && <Empty title="No matches">Try other words, or part of a name.</Empty>}
      {semantic?.failure && (
        <Notice tone="warning">Ranked by words alone, because semantic search failed: {semantic.failure}</Notice>
      )}
      {notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {left_out && <Notice>Left out as deprecated or superseded: {counted(left_out.total, 'hit')}.</Notice>}
      <BlindSpots spots={blind_spots} />
    </>
  );
}

/** The text, once typing has paused. */
function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, PAUSE_MILLISECONDS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
