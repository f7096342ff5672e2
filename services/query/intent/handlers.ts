import { type Handlers, inRepository } from '../../../graph/answers/call.ts';

const annotations = (): Promise<typeof import('./annotations.ts')> => import('./annotations.ts');
const rulings = (): Promise<typeof import('./rulings.ts')> => import('./rulings.ts');
const tasks = (): Promise<typeof import('./change-tasks.ts')> => import('./change-tasks.ts');

export const INTENT_HANDLERS: Handlers = {
  add_annotation: async () => (await annotations()).addAnnotation,
  list_annotations: async () => inRepository((await annotations()).listAnnotations),
  update_annotation: async () => (await annotations()).updateAnnotation,
  propose_decision: async () => (await import('./propose-decision.ts')).proposeDecision,
  get_decisions: async () => inRepository((await import('./get-decisions.ts')).getDecisions),
  approve_decision: async () => (await rulings()).approveDecision,
  reject_decision: async () => (await rulings()).rejectDecision,
  close_decision: async () => (await rulings()).closeDecision,
  create_change_task: async () => (await tasks()).createChangeTask,
  list_change_tasks: async () => inRepository((await tasks()).listChangeTasks),
  claim_change_task: async () => (await tasks()).claimChangeTask,
  report_change_result: async () => (await tasks()).reportChangeResult,
  cancel_change_task: async () => (await tasks()).cancelChangeTask,
};
