import { exportTaskPrompt } from './export-task-prompt.ts';
import { getDashboard } from './get-dashboard.ts';

export const BRIEF_OPERATIONS = [exportTaskPrompt, getDashboard] as const;
