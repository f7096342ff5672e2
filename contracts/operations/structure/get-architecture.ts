import * as z from 'zod';
import { FILE_ROLES } from '../../features.ts';
import { defineOperation } from '../../operation.ts';
import { answerFields, answerOrMiss, answerSchema, counted, section, shortName, textField } from '../answer.ts';
import {
  breadcrumbLine,
  cycleLine,
  cycleSchema,
  descriptionLabel,
  entryLine,
  entrySchema,
  linesLabel,
  nameLabel,
  partLine,
  partNameSchema,
  partSchema,
  sizeLabel,
} from './shapes.ts';

const sizeSchema = z.object({ files: z.number(), lines: z.number() });
const neighbourSchema = z.object({ id: z.string(), name: z.string(), edges: z.number() });

/** Each list holds the first few of its `total`, and only on the first page. */
const some = <Item extends z.ZodType>(item: Item): z.ZodObject<{ total: z.ZodNumber; items: z.ZodArray<Item> }> =>
  z.object({ total: z.number(), items: z.array(item) });

const architectureSchema = answerSchema.extend({
  /** The repository's own is the folder `.`. Sizes are of the product, where there is any. */
  subject: partSchema,
  above: z.array(partNameSchema),
  languages: z.array(sizeSchema.extend({ language: z.string() })),
  /** What is in it besides the product. */
  aside: z.array(sizeSchema.extend({ role: z.enum(FILE_ROLES) })),
  /** Those that the parts of this page belong to, in the overview. */
  systems: z.array(partSchema),
  /** The largest first. `offers` are its most used symbols, and `uses` its strongest dependencies on other parts. */
  parts: z.array(partSchema.extend({ offers: z.array(z.string()), uses: z.array(neighbourSchema) })),
  uses: some(neighbourSchema),
  used_by: some(neighbourSchema),
  entry_points: some(entrySchema),
  central_files: some(z.object({ path: z.string(), users: z.number() })),
  cycles: some(cycleSchema),
  packages: some(z.object({ name: z.string(), importers: z.number() })),
  hot_spots: some(z.object({ path: z.string(), changes: z.number() })),
  notes: z.array(z.string()),
});

export type Architecture = z.output<typeof architectureSchema>;

export const getArchitecture = defineOperation({
  name: 'get_architecture',
  description: 'Overview: parts, dependencies, entry points, central files, cycles.',
  input: z.strictObject({ part: textField('System, component, feature or folder').optional(), ...answerFields }),
  scope: 'read',
  toolset: 'core',
  service: 'query',
  cli: { command: 'architecture', positionals: ['part'] },
  ...answerOrMiss(architectureSchema, architectureLines),
});

function architectureLines(answer: Architecture): (string | false)[] {
  const { subject, above, languages, aside, systems, parts, entry_points, cycles, notes } = answer;
  const inline = <Item>(
    title: string,
    list: { total: number; items: Item[] },
    label: (item: Item) => string,
  ): string | false => {
    const more = list.total - list.items.length;
    return list.items.length > 0 && `${title}: ${list.items.map(label).join(', ')}${more > 0 ? `, ${more} more` : ''}`;
  };
  const titled = (title: string, { total, items }: { total: number; items: unknown[] }): string =>
    total > items.length ? `${title} (${items.length} of ${total})` : title;
  const neighbour = ({ name, edges }: Architecture['uses']['items'][number]): string => `${name} ${edges}`;
  return [
    subject.id === '.' ? `${subject.name} (${sizeLabel(subject)})${descriptionLabel(subject)}` : partLine(subject),
    breadcrumbLine(above),
    languages.length > 0 && `Code: ${languages.map((each) => `${each.language} ${linesLabel(each.lines)}`).join(', ')}`,
    aside.length > 0 && `Files besides: ${aside.map(({ role, files }) => `${role} ${files}`).join(', ')}`,
    parts.length > 0 && '\nParts: purpose or most used symbols -> the parts that each uses most',
    ...(systems.length === 0
      ? parts.map((part) => usingLine(part, subject.path))
      : systems.flatMap((system) => [
          `System ${nameLabel(system)} (${system.path}/, ${sizeLabel(system)})${descriptionLabel(system)}`,
          ...parts.filter(({ parent }) => parent === system.id).map((part) => ` ${usingLine(part, system.path)}`),
        ])),
    ...section(titled('Entry points', entry_points), entry_points.items.map(entryLine)),
    ...section(titled('Import cycles', cycles), cycles.items.map(cycleLine)),
    '',
    inline('Uses (edges)', answer.uses, neighbour),
    inline('Used by (edges)', answer.used_by, neighbour),
    inline('Central files (users)', answer.central_files, ({ path, users }) => `${path} ${users}`),
    inline('Outside packages (importers)', answer.packages, ({ name, importers }) => `${name} ${importers}`),
    inline('Hot spots', answer.hot_spots, ({ path, changes }) => `${path} (${counted(changes, 'change')})`),
    ...notes,
  ];
}

/** The folder is left out where the name says it. */
function usingLine(part: Architecture['parts'][number], around: string): string {
  const { source, path, name, uses, offers } = part;
  const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const isTold = path === around || plain(path) === plain(`${around}/${name}`);
  const head = source
    ? `${nameLabel(part)} (${isTold ? '' : `${path}/, `}${sizeLabel(part)})`
    : partLine({ ...part, description: undefined });
  const purpose = descriptionLabel(part) || (offers.length > 0 ? `: ${offers.map(shortName).join(', ')}` : '');
  return `${head}${purpose}${uses.length > 0 ? ` -> ${uses.map((used) => used.name).join('; ')}` : ''}`;
}
