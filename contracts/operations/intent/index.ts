import { addAnnotation, listAnnotations, updateAnnotation } from './annotations.ts';
import {
  cancelChangeTask,
  claimChangeTask,
  createChangeTask,
  listChangeTasks,
  reportChangeResult,
} from './change-tasks.ts';
import { approveDecision, closeDecision, getDecisions, proposeDecision, rejectDecision } from './decisions.ts';

export const INTENT_OPERATIONS = [
  addAnnotation,
  listAnnotations,
  updateAnnotation,
  proposeDecision,
  getDecisions,
  approveDecision,
  rejectDecision,
  closeDecision,
  createChangeTask,
  listChangeTasks,
  claimChangeTask,
  reportChangeResult,
  cancelChangeTask,
] as const;
