import type { ReactNode } from 'react';
import { AdminScreen } from '../../features/admin/admin-screen.tsx';

export const metadata = { title: 'Admin' };

export default function Page(): ReactNode {
  return <AdminScreen />;
}
