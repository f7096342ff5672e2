import { Shapes } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { packageNameOfId } from '../../../contracts/graph.ts';
import type { GroupingEdit, MapAnswer, MapNode } from '../../../contracts/operations/structure/map.ts';
import { isMiss } from '../../api/operations.ts';
import { Button } from '../../ui/button.tsx';
import { Switch } from '../../ui/fields.tsx';
import { counted } from '../../ui/format.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { indexing } from '../live/events.ts';
import { useStore } from '../live/store.ts';
import { Breadcrumb } from './breadcrumb.tsx';
import { Canvas, type ChosenEdge, hasHeat } from './canvas/canvas.tsx';
import { Controls } from './controls.tsx';
import { EditBar } from './editing/edit-bar.tsx';
import type { Placed } from './layout/use-layout.ts';
import { Legend } from './legend.tsx';
import { type Level, NO_PANEL, useMapView } from './map-view.ts';
import styles from './map.module.css';
import { useNavigation } from './navigation.ts';
import { Notes } from './notes.tsx';
import type { Folded } from './panels/list-panels.tsx';
import { chosenEdgeOf, Panels } from './panels/panels.tsx';
import { SourceLevel } from './source-level.tsx';
import { type RepositorySheet, useMap } from './use-map.ts';

export function RepositoryMap({ repo }: { repo: string }): ReactNode {
  const [view, set] = useMapView();
  const { query, placed, within = null, selected, lights } = useMap(repo);
  const { level, crumbs, go, show, open, changeLevel, follow } = useNavigation(repo, placed?.drawing.map, within);
  const progress = useStore(indexing).find((each) => each.repo === repo);
  const [picks, setPicks] = useState<readonly MapNode[]>([]);
  const picked = picks.filter((each) => each.level === level);
  const isEditing = view.edit && level !== 'source';
  const isLost = query.data && isMiss(query.data);

  function onSelect(node: MapNode | undefined): void {
    if (node?.folded) go({ panel: node.id });
    else if (!isEditing) go({ node: node?.id ?? null });
    else if (!node) setPicks([]);
    else if (node.place === 'inside') {
      const others = picked.filter(({ id }) => id !== node.id);
      setPicks(others.length < picked.length ? others : [...picked, node]);
    }
  }
  function onEdit(): void {
    setPicks([]);
    go({ edit: !view.edit });
  }
  function onSaved(edit: GroupingEdit): void {
    setPicks([]);
    follow(edit);
  }
  const onEdge = ({ kind, from, to }: ChosenEdge): void => go({ panel: kind, from, to });
  const onFolded = ({ id, level: own }: Folded): void =>
    go(own === 'package' ? { node: id } : { within: id, level: own as Level, node: isEditing ? null : id });

  function notesOn({ map, asked }: RepositorySheet): ReactNode {
    const { node, agent, impact } = view;
    const isKnown = (id: string): boolean =>
      id === asked.within || [...map.nodes, ...map.trail].some((part) => part.id === id);
    const isElsewhere = !!node && !packageNameOfId(node) && !isKnown(node) && !query.isPlaceholderData;
    const notes = [
      isElsewhere && 'The selection has no card of its own here.',
      agent && 'The ids that agents use, with every edge, and up to 150 nodes.',
      impact && level !== 'source' && impactNote(map),
      map.nodes.some(({ churn }) => churn) && !hasHeat(map.nodes) && 'No part here has changed more than once.',
      ...map.notes,
    ];
    return (
      <Notes notes={notes.filter((note) => typeof note === 'string')}>
        {isElsewhere && (
          <Button size="small" onClick={() => show(node, null)}>
            Show it
          </Button>
        )}
        {agent && (
          <Button size="small" onClick={() => go({ panel: 'answer' })}>
            What an agent reads
          </Button>
        )}
      </Notes>
    );
  }

  function drawn(shown: Placed<RepositorySheet>): ReactNode {
    const { map } = shown.drawing;
    if (map.nodes.length === 0) {
      return (
        <Empty icon={Shapes} title="Nothing at this level">
          {map.level === 'function'
            ? `${map.scope?.name ?? repo} defines no functions or classes.`
            : `No source code was found in ${map.scope?.name ?? repo}.`}
        </Empty>
      );
    }
    if (map.level === 'source') return <SourceLevel {...{ map, lights, onEdge }} onOpen={(id) => show(id, 'source')} />;
    return (
      <>
        <Canvas
          {...{ lights, onEdge, onSelect }}
          placed={shown}
          selected={view.panel && shown.layout.boxes[view.panel] && !view.node ? [view.panel] : selected}
          carried={map.trail.map(({ id }) => id)}
          picked={isEditing ? new Set(picked.map(({ id }) => id)) : undefined}
          edge={chosenEdgeOf(view)}
          onOpen={(node) => (node.opens ? open(node) : onSelect(node))}
        />
        <Legend placed={shown} onConnections={() => go({ panel: 'connections' })} />
      </>
    );
  }

  const scope = crumbs.find(({ id }) => id === placed?.drawing.map.scope?.id)?.id ?? '/';
  // A first index is a wait, and no failure.
  const error = progress ? null : query.error;
  const wait = progress
    ? `Indexing ${repo}: ${progress.done} of ${counted(progress.total, 'file')}`
    : 'Drawing the map';
  return (
    <>
      <div className={styles.main} data-busy={query.isPlaceholderData || undefined}>
        <div className={styles.top}>
          <Breadcrumb crumbs={crumbs} current={crumbs.findIndex(({ id }) => id === scope)} />
          <Switch label="Agent view" value={view.agent} onChange={(agent) => set({ ...NO_PANEL, agent })} />
        </div>
        <Controls level={level} onLevel={changeLevel} onEdit={onEdit} />
        <Loaded query={{ ...query, error, data: isLost || placed ? query.data : undefined }} label={wait}>
          {() =>
            placed && (
              <>
                {isEditing && <EditBar {...{ repo, picked, onSaved }} map={placed.drawing.map} />}
                {notesOn(placed.drawing)}
                {drawn(placed)}
              </>
            )
          }
        </Loaded>
        {isLost && (
          <div className={styles.lost}>
            <Button onClick={() => go({ level: null, within: null })}>Show the whole repository</Button>
          </div>
        )}
      </div>
      {placed && !isLost && (
        <Panels
          sheet={placed.drawing}
          asked={{ repository: placed.drawing.asked }}
          scope={placed.drawing.map.scope?.id}
          {...{ onEdge, onFolded }}
        />
      )}
    </>
  );
}

function impactNote({ impact }: MapAnswer): string {
  if (!impact) return 'Select a part to see what depends on it.';
  const { depth, reached, elsewhere } = impact;
  if (reached === 0) return 'No resolved use leads to the selection.';
  const beyond = elsewhere > 0 ? `, ${elsewhere.toLocaleString('en')} of them in tests or beyond this view` : '';
  return `Within ${depth} steps, a change to the selection reaches ${counted(reached, 'symbol or file', 'symbols and files')}${beyond}.`;
}
