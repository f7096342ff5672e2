export const SCOPE_OPTIONS = [
  { value: 'read', label: 'Read: ask questions' },
  { value: 'write', label: 'Write: also notes and decisions' },
  { value: 'admin', label: 'Admin: also run the server' },
] as const;

/** Saving under a known name would change that one instead. */
export function requireNew(kind: string, name: string, taken: readonly string[]): void {
  if (taken.includes(name.trim().toLowerCase())) throw new Error(`There is a ${kind} named ${name.trim()} already.`);
}
