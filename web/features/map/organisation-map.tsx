import { type ReactNode, useMemo } from 'react';
import { MORE_INSIDE } from '../../../contracts/map.ts';
import type { Span } from '../../../contracts/operations/organisation/span.ts';
import { LARGEST_BUDGET, useOperation } from '../../api/operations.ts';
import { useShortcut } from '../../api/shortcuts.ts';
import { SelectField, Switch } from '../../ui/fields.tsx';
import { counted } from '../../ui/format.tsx';
import { Loaded } from '../../ui/states.tsx';
import { useTouched } from '../live/touched.ts';
import { Breadcrumb } from './breadcrumb.tsx';
import { Canvas, type ChosenEdge, type Sheet } from './canvas/canvas.tsx';
import { useLayout } from './layout/use-layout.ts';
import { Legend } from './legend.tsx';
import { NO_PANEL, NO_SELECTION, useMapView } from './map-view.ts';
import styles from './map.module.css';
import { Notes } from './notes.tsx';
import { chosenEdgeOf, Panels } from './panels/panels.tsx';

/** The level above a repository. Here `within` is the repository that is selected. */
export function OrganisationMap({ repo }: { repo: string }): ReactNode {
  const [view, set] = useMapView();
  const { within, project, agent, panel } = view;
  const input = { within: repo, project: project ?? undefined, unfolded: agent };
  const query = useOperation('get_organisation_map', input, { keepsPrevious: true });
  const projects = useOperation('list_projects', { budget: LARGEST_BUDGET }).data?.projects ?? [];
  const touched = useTouched();
  const { data, isPlaceholderData } = query;
  const placed = useLayout(
    useMemo(
      (): Sheet | undefined =>
        data && !isPlaceholderData
          ? { ...data, view: JSON.stringify([project, agent]), level: 'organisation', links: [], isRaw: agent }
          : undefined,
      [data, isPlaceholderData, project, agent],
    ),
  );
  const nodeOf = (name: string): string => (placed?.layout.boxes[name] ? name : MORE_INSIDE);

  const enter = (name: string): void =>
    void set({ ...NO_PANEL, ...NO_SELECTION, repo: name, level: null, within: null, project: null });
  const onEdge = ({ kind, from, to }: ChosenEdge): void =>
    void set({ ...NO_SELECTION, panel: kind, from, to, within: null });
  useShortcut('ArrowRight', () => enter(within ?? repo));
  return (
    <>
      <div className={styles.main}>
        <div className={styles.top}>
          <Breadcrumb
            crumbs={[
              { id: '', name: 'Organisation', onOpen: () => set({ ...NO_PANEL, within: null }) },
              { id: '/', name: within ?? repo, type: 'Repo', onOpen: () => enter(within ?? repo) },
            ]}
            current={0}
          />
          <Switch label="Agent view" value={agent} onChange={(value) => set({ agent: value })} />
        </div>
        <div className={styles.controls}>
          <span className="muted">
            {data && `${counted(data.span.searched, 'repository', 'repositories')}. Double-click one to open it.`}
          </span>
          {projects.length > 0 && (
            <SelectField
              label="Project"
              isLabelHidden
              value={project ?? ''}
              onChange={(name) => set({ ...NO_PANEL, project: name || null, within: null })}
              options={[
                { value: '', label: 'All repositories' },
                ...projects.map(({ name }) => ({ value: name, label: `Project ${name}` })),
              ]}
            />
          )}
        </div>
        <Loaded query={{ ...query, data: placed && data }} label="Drawing the organisation">
          {({ span }) => (
            <>
              <Notes notes={gapsOf(span)} />
              <Canvas
                placed={placed!}
                selected={panel === MORE_INSIDE ? [panel] : within ? [within] : []}
                edge={chosenEdgeOf(view)}
                lights={new Map(touched.toReversed().map((each) => [nodeOf(each.repo), each.tool]))}
                onSelect={(node) =>
                  set(node?.folded ? { ...NO_SELECTION, panel: node.id } : { ...NO_PANEL, within: node?.id ?? null })
                }
                onOpen={(node) => (node.folded ? set({ ...NO_SELECTION, panel: node.id }) : enter(node.id))}
                onEdge={onEdge}
              />
              <Legend placed={placed!} onConnections={() => set({ ...NO_SELECTION, panel: 'connections' })} />
            </>
          )}
        </Loaded>
      </div>
      {placed && (
        <Panels
          sheet={placed.drawing}
          asked={{ organisation: input }}
          onEdge={onEdge}
          onFolded={({ id }) => set({ ...NO_PANEL, repo: id, within: id })}
        />
      )}
    </>
  );
}

function gapsOf({ not_fresh, not_indexed }: Span): string[] {
  const listed = ({ total, names }: NonNullable<Span['not_fresh']>): string =>
    names.join(', ') + (total > names.length ? ` and ${total - names.length} more` : '');
  return [
    ...(not_indexed ? [`Not indexed yet, and so not shown: ${listed(not_indexed)}.`] : []),
    ...(not_fresh ? [`May lag behind their code: ${listed(not_fresh)}.`] : []),
  ];
}
