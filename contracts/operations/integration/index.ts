import { bootstrapClient } from './bootstrap-client.ts';
import { followChange } from './follow-change.ts';
import { startIntegrationWalk } from './start-integration-walk.ts';

export const INTEGRATION_OPERATIONS = [bootstrapClient, startIntegrationWalk, followChange] as const;
