import type { ReactNode } from 'react';
import { LibraryScreen } from '../../features/library/library-screen.tsx';

export const metadata = { title: 'Library' };

export default function Page(): ReactNode {
  return <LibraryScreen />;
}
