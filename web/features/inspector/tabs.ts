import type { ReactNode } from 'react';
import { DecisionsPanel } from '../feature/decisions/decision-list.tsx';
import { FlowPanel } from '../feature/flow/flow-panel.tsx';
import { FeatureOverview } from '../feature/overview.tsx';
import { ReviewPanel } from '../feature/review.tsx';
import { Checks } from './checks.tsx';
import { GroupOverview, GroupRelations } from './group.tsx';
import { History } from './history.tsx';
import { Notes } from './notes.tsx';
import { FileOverview, FolderOverview, KeyOverview, SymbolOverview } from './overview.tsx';
import { FileRelations, Importers, SymbolRelations } from './relations.tsx';
import type { Kind, Subject } from './subject.ts';

type Panels = Record<string, (props: { subject: Subject }) => ReactNode>;

const TABS: Record<Kind, Panels> = {
  symbol: { overview: SymbolOverview, relations: SymbolRelations, history: History, checks: Checks, notes: Notes },
  file: { overview: FileOverview, relations: FileRelations, history: History, checks: Checks, notes: Notes },
  folder: { overview: FolderOverview, relations: Importers, history: History, checks: Checks, notes: Notes },
  group: { overview: GroupOverview, relations: GroupRelations, notes: Notes },
  package: { relations: Importers, notes: Notes },
  key: { overview: KeyOverview },
};

/** A type that shows more than the rest of its kind has its own entry. */
const TABS_OF_TYPE: Partial<Record<Subject['type'], Panels>> = {
  Feature: { overview: FeatureOverview, flow: FlowPanel, decisions: DecisionsPanel, review: ReviewPanel, notes: Notes },
};

/** The panels in order, by the name that the URL and the tab have. */
export function tabsOf({ type, kind }: Subject): Panels {
  return TABS_OF_TYPE[type] ?? TABS[kind];
}
