import type { ReactNode } from 'react';
import { AcrossScreen } from '../../features/across/across-screen.tsx';

export const metadata = { title: 'Across projects' };

export default function Page(): ReactNode {
  return <AcrossScreen />;
}
