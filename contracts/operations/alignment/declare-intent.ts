import * as z from 'zod';
import { defineOperation } from '../../operation.ts';
import { counted, headerLine, headerSchema, renderLines, section } from '../answer.ts';
import { reportField } from '../report-field.ts';
import { problemLines, problemSchema, referencesField } from '../library/shapes.ts';
import { baseField, checkoutFields, forPrograms, shortGoal, shortRevision, workRepoField } from './fields.ts';

export const declareIntent = defineOperation({
  name: 'declare_intent',
  description: 'States your goal before you edit.',
  input: z.strictObject({
    goal: reportField('Paths it names must change'),
    repo: workRepoField,
    base: forPrograms(baseField, 'The revision that the work starts from, if not the current one'),
    assets: forPrograms(referencesField('Assets'), 'Assets of the Library to pin. Default: the enabled ones'),
    ...checkoutFields,
    diff: forPrograms(checkoutFields.diff, 'The changes that are there already, as a unified diff'),
  }),
  output: z.object({
    repository: headerSchema,
    goal: z.string(),
    start: z.string().optional(),
    /** It takes the place of a goal whose last check failed, and keeps its start. */
    continues: z.boolean(),
    earlier_files: z.number(),
    must_change: z.array(z.string()),
    must_not_change: z.array(z.string()),
    /** What search ties to the goal. */
    likely: z.array(z.object({ id: z.string(), path: z.string(), line: z.number() })),
    /** The Library's assets, if there are any. `text` has those that fit, and `omitted` pins the others. */
    assets: z
      .object({
        pins: z.array(z.string()),
        text: z.string(),
        omitted: z.array(z.string()),
        problems: z.array(problemSchema),
      })
      .optional(),
  }),
  scope: 'write',
  toolset: 'core',
  service: 'sentinel',
  cli: { command: 'intent', positionals: ['goal'] },
  render: ({ repository, goal, start, continues, earlier_files, must_change, must_not_change, likely, assets }) =>
    renderLines([
      headerLine(repository),
      `Declared ${shortGoal(goal)}. Changes count from ${start ? shortRevision(start) : 'the first commit'}, commits included.`,
      continues && 'The last goal was not met, so its changes still count.',
      earlier_files > 0 &&
        `${counted(earlier_files, 'file')} had changes already. While those stay as they are, they are no scope creep.`,
      must_change.length > 0 && `Must change: ${must_change.join(', ')}`,
      must_not_change.length > 0 && `Must not change: ${must_not_change.join(', ')}`,
      ...section(
        'Likely places',
        likely.map(({ id, path, line }) => `${path}:${line} ${id.slice(path.length + 2)}`.trimEnd()),
      ),
      likely.length + must_change.length === 0 &&
        'Nothing in the code matches these words yet. A goal that names a path or a symbol can be checked best.',
      !!assets?.pins.length && `\nFollow these assets of the Library, now pinned: ${assets.pins.join(', ')}`,
      !!assets?.omitted.length &&
        `Too long to show: ${assets.omitted.join(', ')}. Read each with get_asset (toolset knowledge), or \`codeatlas library show PIN\`.`,
      ...problemLines(assets?.problems ?? []),
      !!assets?.text && `\n${assets.text}`,
      '\nCall check_alignment when you have finished.',
    ]),
});
