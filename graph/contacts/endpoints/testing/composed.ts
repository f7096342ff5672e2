import { linkFiles } from '../../../../languages/testing/link.ts';
import { FileTree } from '../../../tree.ts';
import { contactsOf } from '../../contacts.ts';

/** The endpoints of files that are linked in memory. */
export async function composed(files) {
  const { edges } = await linkFiles(files);
  const records = Object.keys(files).map((path) => ({
    path,
    status: 'indexed',
    manifest: path.endsWith('package.json') ? files[path] : undefined,
  }));
  const graph = {
    edgesOfType: async (type, to) => edges.filter((edge) => edge.type === type && edge.to.startsWith(`/${to}/`)),
    edgesTo: async (ids, types) => edges.filter((edge) => ids.includes(edge.to) && types.includes(edge.type)),
    sources: async (paths) => new Map(paths.map((path) => [path, files[path]])),
  };
  const { all, learnt } = await contactsOf({ graph, tree: FileTree.of(records) });
  return { contacts: all.filter(({ type }) => type === 'Endpoint'), learnt: learnt.Endpoint };
}
