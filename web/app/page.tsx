import type { ReactNode } from 'react';
import { MapScreen } from '../features/map/map-screen.tsx';

export const metadata = { title: 'Map' };

export default function Page(): ReactNode {
  return <MapScreen />;
}
