import { exportBundle } from './export-bundle.ts';
import { importBundle } from './import-bundle.ts';

export const BUNDLE_OPERATIONS = [exportBundle, importBundle] as const;
