import type { ReactNode } from 'react';
import { SentinelScreen } from '../../features/sentinel/sentinel-screen.tsx';

export const metadata = { title: 'Sentinel' };

export default function Page(): ReactNode {
  return <SentinelScreen />;
}
