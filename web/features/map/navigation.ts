import { LEVELS } from '../../../contracts/features.ts';
import { packageNameOfId } from '../../../contracts/graph.ts';
import type { GroupingEdit, MapAnswer, MapNode } from '../../../contracts/operations/structure/map.ts';
import { useShortcut } from '../../api/shortcuts.ts';
import { useRepositories } from '../../api/view.ts';
import type { Crumb } from './breadcrumb.tsx';
import { type Level, NO_PANEL, NO_SELECTION, useMapView } from './map-view.ts';
import { typeOf } from './words.ts';

type Changes = Parameters<ReturnType<typeof useMapView>[1]>[0] & object;

interface Navigation {
  level: Level;
  crumbs: Crumb[];
  /** Changes the view. What is not named stays, but for the selection and any panel. */
  go(changes: Changes): void;
  /** Without a level, at its own. */
  show(id: string, level: Level | null): void;
  open(node: MapNode): void;
  changeLevel(level: Level): void;
  /** Goes to where the result of an edit can be seen. */
  follow(edit: GroupingEdit): void;
}

/** The ways from one map of a repository to another. It also listens to the arrow keys. */
export function useNavigation(repo: string, map: MapAnswer | undefined, within: string | null): Navigation {
  const [view, set] = useMapView();
  const hasOthers = (useRepositories().data?.repositories.length ?? 0) > 1;
  const level = (view.level as Level | null) ?? map?.level ?? 'system';
  const trail = map?.trail ?? [];
  const isOnTrail = (id: string): boolean => trail.some((part) => part.id === id);

  const go = (changes: Changes): void => void set({ level, within, ...NO_PANEL, ...NO_SELECTION, ...changes });
  // An open inspector follows.
  const show = (id: string, at: Level | null): void => go({ level: at, within: id, node: view.node && id });
  const ascend = (): void => go({ level: 'organisation', within: null, edit: null });

  function changeLevel(next: Level): void {
    const { node } = view;
    const isNew = node && !packageNameOfId(node) && !isOnTrail(node);
    go({ level: next, within: isNew ? node : within, node });
  }
  function step(by: number): void {
    const next = LEVELS[LEVELS.indexOf(level) + by];
    if (next) changeLevel(next);
    else if (by < 0 && hasOthers) ascend();
  }
  useShortcut('ArrowLeft', () => step(-1));
  useShortcut('ArrowRight', () => step(1));

  function open({ id, opens, place, level: own }: MapNode): void {
    if (!opens) return;
    if (place === 'outside' && own === 'function') show(id, level);
    else if (isOnTrail(id) && opens !== level && opens !== 'source') go({ level: opens, node: view.node && id });
    else show(id, opens);
  }

  function follow(edit: GroupingEdit): void {
    if (edit.kind === 'create') go({ level: edit.level, within: edit.members[0]! });
    else if (edit.kind === 'move') go({ within: edit.to });
    else if (edit.kind === 'merge') go({ within: edit.groups.includes(within!) ? edit.into : within });
    // A group that was only saved may be gone now.
    else if (edit.kind !== 'rename' && map?.edited.includes(within!)) go({ within: null });
  }

  const crumbs = [
    ...(hasOthers ? [{ id: '/organisation', name: 'Organisation', onOpen: ascend }] : []),
    { id: '/', name: repo, type: 'Repo', onOpen: () => go({ level: null, within: null }) },
    ...trail.map((part) => {
      const inner = part.level === 'folder' ? 'module' : LEVELS[LEVELS.indexOf(part.level) + 1]!;
      // A group opens on the way to what is carried.
      const carried =
        part.level !== 'module' &&
        part !== trail.at(-1) &&
        within !== null &&
        trail.indexOf(part) < trail.findIndex(({ id }) => id === within);
      return {
        ...part,
        type: typeOf(part),
        onOpen: () => go({ level: inner, within: carried ? within : part.id, node: view.node }),
      };
    }),
  ];
  return { level, crumbs, go, show, open, changeLevel, follow };
}
