import { getFusionReport, refineFusion } from './report.ts';

export const FUSION_OPERATIONS = [getFusionReport, refineFusion] as const;
