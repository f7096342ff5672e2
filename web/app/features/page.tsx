import type { ReactNode } from 'react';
import { FeaturesScreen } from '../../features/feature/features-screen.tsx';

export const metadata = { title: 'Features' };

export default function Page(): ReactNode {
  return <FeaturesScreen />;
}
