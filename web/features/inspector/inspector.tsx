import { CodeXml, Map as MapIcon, X } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { found, useOperation } from '../../api/operations.ts';
import { READER, useGoTo, useRepo } from '../../api/view.ts';
import { Badge } from '../../ui/badge.tsx';
import { CopyButton, IconButton } from '../../ui/button.tsx';
import { sentenceOf } from '../../ui/format.tsx';
import { packageKindOf, shortName } from '../../ui/links.tsx';
import { NodeIcon } from '../../ui/node-icon.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Tabs } from '../../ui/tabs.tsx';
import styles from './inspector.module.css';
import { useOpenNotes } from './notes.tsx';
import { nodeInput, type Subject, subjectOf } from './subject.ts';
import { tabsOf } from './tabs.ts';

const TYPE_NAMES: Partial<Record<Subject['type'], string>> = {
  Directory: 'Folder',
  ConfigKey: 'Setting',
};

export function Inspector({ id, onClose }: { id: string; onClose(): void }): ReactNode {
  const repo = useRepo();
  const query = useOperation('get_node', nodeInput(repo, id), { keepsPrevious: true });
  const node = found(query.data)?.node;
  const subject = node && subjectOf(node, repo);
  return (
    <>
      <div className={styles.header}>
        {subject ? <Title subject={subject} /> : <h2 className="truncate">{shortName(id)}</h2>}
        <IconButton size="small" icon={X} label="Close the inspector" onClick={onClose} />
      </div>
      {subject && !query.error ? (
        <Panels key={subject.id} subject={subject} />
      ) : (
        <div className={styles.state}>
          <Loaded query={query}>{() => null}</Loaded>
        </div>
      )}
    </>
  );
}

function Title({ subject: { id, type, kind, name, path, repo } }: { subject: Subject }): ReactNode {
  const goTo = useGoTo();
  const isInReader = usePathname() === READER;
  const title = id === '.' ? repo : kind === 'symbol' || kind === 'package' ? shortName(id) : name;
  return (
    <>
      <NodeIcon type={type} />
      <h2 className="truncate" title={title}>
        {title}
      </h2>
      <Badge>{kind === 'package' ? packageKindOf(id) : (TYPE_NAMES[type] ?? type)}</Badge>
      <span className={styles.gap} />
      <CopyButton text={id} label="Copy the id" />
      {path && (
        <IconButton
          size="small"
          icon={isInReader ? MapIcon : CodeXml}
          label={isInReader ? 'Show on the map' : 'Read the source'}
          onClick={() => void goTo({ screen: isInReader ? '/' : READER })}
        />
      )}
    </>
  );
}

function Panels({ subject }: { subject: Subject }): ReactNode {
  const [asked, setTab] = useQueryState('inspect', { history: 'replace' });
  const panels = tabsOf(subject);
  const names = Object.keys(panels);
  const tab = names.find((name) => name === asked) ?? names[0]!;
  const Panel = panels[tab]!;
  const notes = useOpenNotes('notes' in panels ? subject : undefined);
  const options = names.map((value) => ({
    value,
    label: sentenceOf(value),
    count: (value === 'notes' && notes?.page.total) || undefined,
  }));
  return (
    <Tabs label="About the selection" options={options} value={tab} onChange={setTab}>
      <Panel subject={subject} />
    </Tabs>
  );
}
