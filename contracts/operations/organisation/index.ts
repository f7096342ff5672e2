import { findConsumers } from './find-consumers.ts';
import { getProject, listProjects, removeProject, saveProject } from './projects.ts';
import { searchSymbols } from './search-symbols.ts';

export const ORGANISATION_OPERATIONS = [
  findConsumers,
  searchSymbols,
  listProjects,
  getProject,
  saveProject,
  removeProject,
] as const;
