import type { ReactNode } from 'react';
import { AlignmentScreen } from '../../features/alignment/alignment-screen.tsx';

export const metadata = { title: 'Alignment' };

export default function Page(): ReactNode {
  return <AlignmentScreen />;
}
