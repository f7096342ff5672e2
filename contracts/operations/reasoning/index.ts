import { askCodebase } from './ask-codebase.ts';
import { confirmFeature, discoverFeature } from './discover-feature.ts';
import { reword } from './reword.ts';

export const REASONING_OPERATIONS = [askCodebase, discoverFeature, confirmFeature, reword] as const;
