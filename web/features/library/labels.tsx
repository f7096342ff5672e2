import { ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type AssetScope, type AssetUse, shortHash } from '../../../contracts/library.ts';
import type { Entry } from '../../../contracts/operations/library/shapes.ts';
import { Badge } from '../../ui/badge.tsx';
import { useSession } from '../live/session.ts';

export const USE_LABELS: Record<AssetUse, string> = {
  enabled: 'Enabled',
  on_request: 'On request',
  disabled: 'Disabled',
};

export function useScopeNames(): Record<AssetScope, string> {
  const { place } = useSession();
  return { 'built-in': 'Built-in', shared: place === 'local' ? 'Yours' : 'Organisation', project: 'Project' };
}

/** Names a row in the URL. A draft's holds its hash, so that what is on screen is what gets published. */
export function keyOf({ scope, id, status, hash, path }: Entry): string {
  if (status === 'unreadable') return `${scope}/${path}`;
  return status === 'draft' ? `${scope}/${id}/${shortHash(hash!)}` : `${scope}/${id}`;
}

export function capitalised(word: string): string {
  return word[0]!.toUpperCase() + word.slice(1);
}

export function sizeOf(bytes: number): string {
  return bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} KB`;
}

export function StatusBadge({
  entry: { status, untrusted, use, shadowed_by, enabled_by },
}: {
  entry: Entry;
}): ReactNode {
  if (status === 'unreadable') return <Badge tone="danger">Cannot be read</Badge>;
  if (status === 'draft') {
    return (
      <Badge tone="warning" icon={untrusted ? ShieldAlert : undefined}>
        {untrusted ? 'Untrusted draft' : 'Draft'}
      </Badge>
    );
  }
  if (enabled_by && (shadowed_by || use !== 'enabled')) return <Badge tone="good">In a profile</Badge>;
  if (shadowed_by) return <Badge>Shadowed</Badge>;
  return (
    <Badge tone={({ enabled: 'good', on_request: 'accent', disabled: 'neutral' } as const)[use!]}>
      {USE_LABELS[use!]}
    </Badge>
  );
}
