import { ALL_LANGUAGES, conventionsOf } from '../../../languages/registry.ts';

/** Gives a test for the packages that come with a language, which say nothing about the design. */
export async function standardPackageTest(): Promise<(name: string) => boolean> {
  const all = await Promise.all(ALL_LANGUAGES.map(conventionsOf));
  return (name) => all.some(({ isStandard }) => isStandard?.(name));
}
