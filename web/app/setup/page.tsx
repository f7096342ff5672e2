import type { ReactNode } from 'react';
import { SetupScreen } from '../../features/setup/setup-screen.tsx';

export const metadata = { title: 'Setup' };

export default function Page(): ReactNode {
  return <SetupScreen />;
}
