import { Lines } from '../../../facts/lines.ts';
import type { DocumentReader, Finding, Framework } from '../../framework.ts';
import { type Call, optionsOf } from '../../values.ts';
import { inScripts, stepsOf } from '../written.ts';
import { actionsOf, using } from './findings.ts';

const ACTIONS = actionsOf({
  read: 'findMany findFirst findFirstOrThrow findUnique findUniqueOrThrow count aggregate groupBy',
  write: 'create createMany createManyAndReturn update updateMany updateManyAndReturn upsert delete deleteMany',
});
const CLIENT = /^@prisma\/client\b.*(?:Client\(\)|\$extends\(\)|<0>)$/;

export const prismaClient: Framework = {
  files: [
    {
      names: [
        'prisma',
        'prismaService',
        'prismaClient',
        '@prisma/client',
        'db',
        'tx',
        'findMany',
        'findFirst',
        'findUnique',
      ],
      find: (file) => inScripts(file, [...ACTIONS.keys()], usesIn),
    },
  ],
};

export const prismaSchema: DocumentReader = {
  fileName: /\.prisma$/i,
  read(text) {
    const lines = new Lines(text);
    const code = text.replace(/(?<![^\s])\/\/.*/g, (comment) => ' '.repeat(comment.length));
    // A block runs on until the next one starts.
    const blocks = [...code.matchAll(/^[ \t]*(\w+)[ \t]+(\w+)[ \t]*\{/gm)];
    return blocks.flatMap(({ 1: kind, 2: model, index }, position) => {
      if (kind !== 'model' && kind !== 'view') return [];
      const body = code.slice(index, blocks[position + 1]?.index);
      const name = /@@map\(\s*(?:name:\s*)?"([^"]+)"/.exec(body)?.[1] ?? model;
      const schema = /@@schema\(\s*"([^"]+)"/.exec(body)?.[1];
      return using('model', { name, schema, model }).map((finding) => ({ ...finding, line: lines.at(index) }));
    });
  },
};

/** `client.model.action(…)`. A generated client is often not in the repository, and then its name has to do. */
function usesIn(call: Call): Finding[] {
  const [last, model, client] = stepsOf(call);
  if (!model || !client || model.call) return [];
  const options = optionsOf(client.value());
  const isClient =
    /^_?prisma(?:Service|Client)?$/.test(client.name) ||
    options.some((each) => each.kind === 'outside' && CLIENT.test(each.origin));
  return isClient ? using(ACTIONS.get(last!.name)!, { name: model.name, model: model.name }) : [];
}
