import { exportSbom, getDepAudit, listDepFindings, startDepAudit } from './audit.ts';

export const DEPENDENCY_OPERATIONS = [startDepAudit, getDepAudit, listDepFindings, exportSbom] as const;
