import { getApiSurface } from './get-api-surface.ts';

export const ENDPOINT_OPERATIONS = [getApiSurface] as const;
