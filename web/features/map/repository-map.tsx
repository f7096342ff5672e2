import { Crosshair, Flame, Package, PencilLine, Shapes } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LEVELS } from '../../../contracts/features.ts';
import { packageNameOfId } from '../../../contracts/graph.ts';
import type { GroupingEdit, MapAnswer, MapNode } from '../../../contracts/operations/structure/map.ts';
import { isMiss } from '../../api/operations.ts';
import { useShortcut } from '../../api/shortcuts.ts';
import { useRepositories } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { Switch } from '../../ui/fields.tsx';
import { counted } from '../../ui/format.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { indexing } from '../live/events.ts';
import { useStore } from '../live/store.ts';
import { Breadcrumb, type Crumb } from './breadcrumb.tsx';
import { Canvas, type ChosenEdge } from './canvas/canvas.tsx';
import { EditBar } from './editing/edit-bar.tsx';
import { Legend } from './legend.tsx';
import { LevelSlider } from './level-slider.tsx';
import { type Level, NO_PANEL, NO_SELECTION, useMapView } from './map-view.ts';
import styles from './map.module.css';
import { Notes } from './notes.tsx';
import { chosenEdgeOf, Panels } from './panels/panels.tsx';
import { SourceLevel } from './source-level.tsx';
import { useMap } from './use-map.ts';
import { typeOf } from './words.ts';

const TOGGLES = [
  { key: 'packages', label: 'Packages', icon: Package, isOfFiles: true },
  { key: 'churn', label: 'Churn', icon: Flame, isOfFiles: true },
  { key: 'impact', label: 'Impact', icon: Crosshair, isOfFiles: false },
] as const;

export function RepositoryMap({ repo }: { repo: string }): ReactNode {
  const [view, set] = useMapView();
  const { query, placed, within = null, selected, lights } = useMap(repo);
  const hasOthers = (useRepositories().data?.repositories.length ?? 0) > 1;
  const [picks, setPicks] = useState<readonly MapNode[]>([]);
  const map = placed?.drawing.map;
  const level = (view.level as Level | null) ?? map?.level ?? 'system';
  const trail = map?.trail ?? [];
  const isOnTrail = (id: string | null): boolean => trail.some((part) => part.id === id);
  const isEditing = view.edit && level !== 'source';
  const picked = picks.filter((each) => each.level === level);

  /** Whatever is chosen on the map leaves the map where it is. */
  const stay = (changes: Parameters<typeof set>[0] & object): void =>
    void set({ level, within, ...NO_PANEL, ...NO_SELECTION, ...changes });
  /** An open inspector follows. */
  const show = (id: string, at: Level | null): void => stay({ level: at, within: id, node: view.node && id });
  const onEdge = ({ kind, from, to }: ChosenEdge): void => stay({ panel: kind, from, to });
  const ascend = (): void => stay({ level: 'organisation', within: null, edit: null });

  function changeLevel(next: Level): void {
    const { node } = view;
    const carries = node && !packageNameOfId(node) && !isOnTrail(node);
    void set({ ...NO_PANEL, level: next, within: carries ? node : within });
  }
  function step(by: number): void {
    const next = LEVELS[LEVELS.indexOf(level) + by];
    if (next) changeLevel(next);
    else if (by < 0 && hasOthers) ascend();
  }
  useShortcut('ArrowLeft', () => step(-1));
  useShortcut('ArrowRight', () => step(1));

  function select(node: MapNode | undefined): void {
    if (node?.folded) stay({ panel: node.id });
    else if (!isEditing) stay({ node: node?.id ?? null });
    else if (!node) setPicks([]);
    else if (node.place === 'inside') {
      const others = picked.filter(({ id }) => id !== node.id);
      setPicks(others.length < picked.length ? others : [...picked, node]);
    }
  }
  function open(node: MapNode): void {
    if (!node.opens) select(node);
    else if (node.place === 'outside' && node.level === 'function') show(node.id, level);
    else if (isOnTrail(node.id) && node.opens !== level) stay({ level: node.opens, node: view.node });
    else show(node.id, node.opens);
  }
  function onSaved(edit: GroupingEdit): void {
    setPicks([]);
    // The group that the map is about may be gone now.
    const staying =
      edit.kind === 'rename' ? undefined : edit.kind === 'move' ? edit.to : edit.kind === 'merge' ? edit.into : null;
    if (staying === undefined) return;
    if (edit.kind === 'create') stay({ level: edit.level, within: edit.members[0]! });
    else stay({ within: staying ?? (trail.some(({ level }) => level === 'module') ? within : null) });
  }

  const crumbs: Crumb[] = [
    ...(hasOthers ? [{ id: '/organisation', name: 'Organisation', onOpen: ascend }] : []),
    { id: '/', name: repo, type: 'Repo', onOpen: () => stay({ level: null, within: null }) },
    ...trail.map((part) => {
      const inner = part.level === 'folder' ? 'module' : LEVELS[LEVELS.indexOf(part.level) + 1]!;
      const onOpen = (): void =>
        stay({
          level: inner,
          within: part.level === 'module' || part === trail.at(-1) ? part.id : (within ?? part.id),
          node: view.node,
        });
      return { ...part, type: typeOf(part), onOpen };
    }),
  ];
  const progress = useStore(indexing).find((each) => each.repo === repo);
  const isLost = query.data && isMiss(query.data);
  const isElsewhere =
    map &&
    view.node &&
    !packageNameOfId(view.node) &&
    !selected.includes(view.node) &&
    !isOnTrail(view.node) &&
    !query.isPlaceholderData &&
    placed.drawing.asked.within !== view.node;
  return (
    <>
      <div className={styles.main} data-busy={query.isPlaceholderData || undefined}>
        <div className={styles.top}>
          <Breadcrumb
            crumbs={crumbs}
            current={crumbs.findIndex(({ id }) => id === (map?.scope && isOnTrail(map.scope.id) ? map.scope.id : '/'))}
          />
          <Switch label="Agent view" value={view.agent} onChange={(agent) => set({ ...NO_PANEL, agent })} />
        </div>
        <div className={styles.controls}>
          <LevelSlider level={level} onChange={changeLevel} />
          <div className={styles.toggles}>
            {TOGGLES.map(({ key, label, icon, isOfFiles }) => {
              const applies = !(level === 'source' || (isOfFiles && level === 'function'));
              return (
                <Button
                  key={key}
                  variant="ghost"
                  icon={icon}
                  disabled={!applies}
                  aria-pressed={view[key] && applies}
                  onClick={() => set({ [key]: !view[key] })}
                >
                  {label}
                </Button>
              );
            })}
            <span className={styles.divider} />
            <Button
              variant="ghost"
              icon={PencilLine}
              aria-label="Edit the grouping"
              disabled={level === 'source'}
              aria-pressed={isEditing}
              onClick={() => (setPicks([]), stay({ edit: !view.edit }))}
            >
              {isEditing ? 'Done' : 'Edit'}
            </Button>
          </div>
        </div>
        <Loaded
          query={{ ...query, data: isLost || placed ? query.data : undefined, error: progress ? null : query.error }}
          label={
            progress ? `Indexing ${repo}: ${progress.done} of ${counted(progress.total, 'file')}` : 'Drawing the map'
          }
        >
          {() =>
            placed &&
            map && (
              <>
                {isEditing && <EditBar {...{ repo, map, picked, onSaved }} />}
                <Notes
                  notes={[
                    ...(isElsewhere ? ['The selection has no node of its own here.'] : []),
                    ...(view.agent ? ['The ids that agents use, with every edge, and up to 150 nodes.'] : []),
                    ...(view.impact && level !== 'source' ? [impactNote(map)] : []),
                    ...map.notes,
                  ]}
                >
                  {isElsewhere && (
                    <Button size="small" onClick={() => show(view.node!, null)}>
                      Show it
                    </Button>
                  )}
                  {view.agent && (
                    <Button size="small" onClick={() => stay({ panel: 'answer' })}>
                      What an agent reads
                    </Button>
                  )}
                </Notes>
                {map.nodes.length === 0 ? (
                  <Empty icon={Shapes} title="Nothing at this level">
                    {map.scope
                      ? `${map.scope.name} has no ${map.level === 'function' ? 'functions or classes' : 'parts'} to show.`
                      : 'No source code was found in this repository.'}
                  </Empty>
                ) : map.level === 'source' ? (
                  <SourceLevel map={map} lights={lights} onOpen={(id) => show(id, 'source')} onEdge={onEdge} />
                ) : (
                  <>
                    <Canvas
                      {...{ placed, lights, onEdge }}
                      selected={view.panel && placed.layout.boxes[view.panel] && !view.node ? [view.panel] : selected}
                      carried={trail.map(({ id }) => id).filter((id) => id !== map.scope?.id)}
                      picked={isEditing ? new Set(picked.map(({ id }) => id)) : undefined}
                      edge={chosenEdgeOf(view)}
                      onSelect={select}
                      onOpen={open}
                    />
                    <Legend placed={placed} onConnections={() => stay({ panel: 'connections' })} />
                  </>
                )}
              </>
            )
          }
        </Loaded>
        {isLost && (
          <div className={styles.lost}>
            <Button onClick={() => stay({ level: null, within: null, impact: null })}>Show the whole repository</Button>
          </div>
        )}
      </div>
      {placed && (
        <Panels
          sheet={placed.drawing}
          asked={{
            repository:
              placed.drawing.asked.within && view.panel === 'answer'
                ? { ...placed.drawing.asked, within: map?.scope?.id }
                : placed.drawing.asked,
          }}
          onEdge={onEdge}
          onFolded={({ id, level: own }) =>
            stay(own === 'package' ? { node: id } : { within: id, level: own as Level, node: isEditing ? null : id })
          }
        />
      )}
    </>
  );
}

function impactNote({ impact }: MapAnswer): string {
  if (!impact) return 'Select a part to see what depends on it.';
  const { depth, reached, elsewhere } = impact;
  if (reached === 0) return 'No resolved use leads to the selection.';
  return `Within ${depth} steps, a change to the selection reaches ${counted(reached, 'symbol or file', 'symbols and files')}${elsewhere > 0 ? `, ${elsewhere.toLocaleString('en')} of them in tests or beyond this view` : ''}.`;
}
