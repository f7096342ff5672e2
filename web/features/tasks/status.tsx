import { Ban, Circle, CircleAlert, CircleCheck, CircleDot, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskStatus } from '../../../contracts/change-tasks.ts';
import type { TaskView } from '../../../contracts/operations/intent/change-tasks.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';

export const STATUS_LOOKS: Record<TaskStatus, { label: string; tone: Tone; icon: LucideIcon }> = {
  open: { label: 'Open', tone: 'neutral', icon: Circle },
  claimed: { label: 'Claimed', tone: 'accent', icon: CircleDot },
  'needs-review': { label: 'Needs review', tone: 'warning', icon: CircleAlert },
  verified: { label: 'Verified', tone: 'good', icon: CircleCheck },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export function StatusBadge({ status }: { status: TaskStatus }): ReactNode {
  const { label, ...look } = STATUS_LOOKS[status];
  return <Badge {...look}>{label}</Badge>;
}

export function titleOf({ from, to }: { [End in 'from' | 'to']: Pick<TaskView[End], 'name'> }): string {
  return `Stop ${from.name} depending on ${to.name}`;
}
