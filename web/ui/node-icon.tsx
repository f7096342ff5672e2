import {
  Blocks,
  Box,
  Boxes,
  Braces,
  CircleDot,
  File,
  Folder,
  FolderGit2,
  Globe,
  KeyRound,
  Layers,
  type LucideIcon,
  Package,
  Radio,
  Share,
  SquareFunction,
  Table2,
  Type,
  Variable,
} from 'lucide-react';
import type { ReactNode } from 'react';

const ICONS: Record<string, LucideIcon> = {
  Repo: FolderGit2,
  Directory: Folder,
  File,
  Package,
  Class: Box,
  Interface: Braces,
  Function: SquareFunction,
  Method: SquareFunction,
  Property: CircleDot,
  Variable,
  Type,
  Export: Share,
  Endpoint: Globe,
  Topic: Radio,
  ConfigKey: KeyRound,
  Table: Table2,
  System: Layers,
  Component: Boxes,
  Feature: Blocks,
};

export function NodeIcon({ type, size = 14 }: { type: string; size?: number }): ReactNode {
  const Icon = ICONS[type] ?? CircleDot;
  return <Icon size={size} className="muted" />;
}
