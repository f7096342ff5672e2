import { type ImportResolver, onlyFile } from '../outlined/language.ts';

/** Any file may define any name, so only one that is called after what it defines is found. */
export const resolveImport: ImportResolver = async ({ specifier, namespace = '' }, files) => {
  const parts = specifier.split('.');
  const firstClass = parts.findIndex((part) => /^[A-Z]/.test(part));
  const named = firstClass < 0 ? parts : parts.slice(0, firstClass + 1);
  const found = [
    ...(await files.declaring(`${named.at(-1)}.kt`, named.join('.'))),
    // Java keeps a class in the folder of its package.
    ...files.endingIn(`${named.join('/')}.java`),
  ];
  if (found.length > 0) return onlyFile(found);
  // Unrelated packages share a leading `com` or `org`.
  const own = /^(?:(?:com|org|io|net|dev|app)\.(?:github\.)?)?\w+/.exec(namespace)?.[0];
  if (own && specifier.startsWith(`${own}.`)) return undefined;
  return { kind: 'package', name: `kotlin:${named.slice(0, -1).join('.') || specifier}` };
};
