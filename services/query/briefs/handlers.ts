import type { Handlers } from '../../../graph/answers/call.ts';

export const BRIEF_HANDLERS: Handlers = {
  export_task_prompt: async () => (await import('./export-task-prompt.ts')).answerTaskPrompt,
  get_dashboard: async () => (await import('./get-dashboard.ts')).answerDashboard,
};
