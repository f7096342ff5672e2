import type { ReactNode } from 'react';
import { TasksScreen } from '../../features/tasks/tasks-screen.tsx';

export const metadata = { title: 'Tasks' };

export default function Page(): ReactNode {
  return <TasksScreen />;
}
