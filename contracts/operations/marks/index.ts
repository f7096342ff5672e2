import { embedRepository } from './embed-repository.ts';
import { listDeprecations } from './list-deprecations.ts';

export const MARK_OPERATIONS = [listDeprecations, embedRepository] as const;
