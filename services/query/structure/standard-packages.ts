import { STANDARD_MODULES } from '../../../languages/python/standard-modules.ts';

/** Packages that come with the language say nothing about the design. */
export function isStandard(name: string): boolean {
  return name.startsWith('node:') || (name.startsWith('python:') && STANDARD_MODULES.has(name.slice('python:'.length)));
}
