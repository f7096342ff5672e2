import { getHistory } from './get-history.ts';
import { getOwner } from './get-owner.ts';
import { routeIncident } from './route-incident.ts';

export const HISTORY_OPERATIONS = [getHistory, getOwner, routeIncident] as const;
