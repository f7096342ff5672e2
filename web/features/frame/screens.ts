import {
  Blocks,
  ClipboardCheck,
  CodeXml,
  Crosshair,
  LibraryBig,
  ListChecks,
  type LucideIcon,
  Map,
  MessageCircleQuestion,
  Settings2,
  ShieldCheck,
  Users,
  Waypoints,
} from 'lucide-react';

interface ScreenEntry {
  path: string;
  label: string;
  icon: LucideIcon;
  /** It is about the installation: it sits at the foot of the rail, and has no inspector. */
  isSetting?: true;
  /** The level `metadata` hides all that it shows. */
  needsCode?: true;
}

/** The rail, in order. */
export const SCREENS: ScreenEntry[] = [
  { path: '/', label: 'Map', icon: Map },
  { path: '/code', label: 'Code', icon: CodeXml },
  { path: '/features', label: 'Features', icon: Blocks },
  { path: '/ask', label: 'Ask', icon: MessageCircleQuestion },
  { path: '/review', label: 'Review', icon: ClipboardCheck },
  { path: '/sentinel', label: 'Sentinel', icon: ShieldCheck, needsCode: true },
  { path: '/alignment', label: 'Alignment', icon: Crosshair, needsCode: true },
  { path: '/tasks', label: 'Tasks', icon: ListChecks, needsCode: true },
  { path: '/library', label: 'Library', icon: LibraryBig },
  { path: '/across', label: 'Across', icon: Waypoints },
  { path: '/setup', label: 'Setup', icon: Settings2, isSetting: true },
  { path: '/admin', label: 'Admin', icon: Users, isSetting: true },
];

export function isSetting(screen: string): boolean {
  return SCREENS.some((each) => each.isSetting && each.path === screen);
}
