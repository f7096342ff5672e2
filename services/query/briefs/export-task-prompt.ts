import { CodeatlasError } from '../../../contracts/errors.ts';
import { headerLine } from '../../../contracts/operations/answer.ts';
import {
  type Brief,
  type BriefAnswer,
  DEFAULT_TOKENS,
  type exportTaskPrompt,
} from '../../../contracts/operations/briefs/export-task-prompt.ts';
import type { Call } from '../../../graph/answers/call.ts';
import type { Context, InputOf } from '../../../graph/answers/context.ts';
import { patchesOf } from '../../../graph/change/patches.ts';
import { BYTES_PER_TOKEN, fit } from './fit.ts';
import { condensed, plainText } from './issue.ts';
import { materialFor } from './material.ts';
import { differences, digestOf, openingOf, type Pin, readBrief, type Request, sealed } from './pin.ts';

type Input = InputOf<typeof exportTaskPrompt>;

const SHARE_OF_AN_ISSUE = 0.3;
const ADDRESSES = /^https?:\/\/\S+(?:\s+https?:\/\/\S+)*$/i;

export async function answerTaskPrompt(call: Call, input: Input): Promise<BriefAnswer> {
  if (input.rebuild !== undefined) return rebuild(call, input);
  const request = await requestOf(input);
  return call.read(await call.locate(input.repo), async (context) => {
    // The same commit on another branch gives the same brief.
    const header = headerLine({ ...context.header, branch: undefined });
    const origin = { ...stateOf(context), edited: (await hasEdits(context)) || undefined };
    return (await build(context, request, header, origin)).brief;
  });
}

/** A brief is made from the text that it shows and no other, so that it holds all that a rebuild needs. */
async function requestOf({
  task,
  issue,
  change_task,
  assets,
  tokens = DEFAULT_TOKENS,
  budget,
  project,
}: Input): Promise<Request> {
  const bytes = Math.min(tokens * BYTES_PER_TOKEN, budget ?? Infinity);
  const shown = issue === undefined ? undefined : await condensed(issue, bytes * SHARE_OF_AN_ISSUE);
  const request = { task: plainText(task ?? ''), issue: shown?.text ?? '' };
  if (!request.task && !request.issue && !change_task) {
    const cause = shown ? 'the issue holds nothing but its template' : 'give a task, an issue or a change_task';
    throw new CodeatlasError('invalid_input', `export_task_prompt: ${cause}.`);
  }
  if (!change_task && ADDRESSES.test(`${request.task} ${request.issue}`.trim())) {
    throw new CodeatlasError(
      'invalid_input',
      "export_task_prompt: a URL alone says nothing of the work, and is not fetched. Give the issue's text, or run `codeatlas prompt --issue URL`.",
    );
  }
  return { ...request, options: { bytes, assets, change_task, project, issue_lacks: shown?.lacks } };
}

async function rebuild(call: Call, { rebuild: text, repo, budget = Infinity, ...others }: Input): Promise<BriefAnswer> {
  const [extra] = Object.entries(others).find(([, value]) => value !== undefined) ?? [];
  if (extra) throw new CodeatlasError('invalid_input', `rebuild takes all from the brief, so it takes no ${extra}.`);
  const earlier = readBrief(text!);
  if (Buffer.byteLength(earlier.text) > budget) {
    throw new CodeatlasError('limit_exceeded', `The brief is larger than the budget of ${budget} bytes.`);
  }
  return call.read(await call.locate(repo), async (context) => {
    const refusal = (reasons: string[]): BriefAnswer => ({ repository: context.header, cannot_rebuild: reasons });
    if (earlier.isEdited) return refusal(['Its text was edited after it was printed.']);
    const state = stateOf(context);
    const moved = differences(earlier.pin, state);
    if (moved.length > 0) return refusal(moved);
    try {
      const { brief, pin } = await build(context, earlier.request, earlier.header, {
        ...state,
        edited: earlier.pin.edited,
      });
      if (brief.text === earlier.text) return brief;
      const changed = differences(earlier.pin, pin);
      return refusal(changed.length > 0 ? changed : ['Another version of Codeatlas wrote it.']);
    } catch (error) {
      // An asset, a change task or a project that it names may be gone.
      const isGone = error instanceof CodeatlasError && ['not_found', 'invalid_input'].includes(error.code);
      if (!isGone) throw error;
      return refusal([error.message]);
    }
  });
}

async function build(
  context: Context,
  request: Request,
  header: string,
  origin: Pick<Pin, 'revision' | 'files' | 'edited'>,
): Promise<{ brief: Brief; pin: Pin }> {
  const { sections, places, assets, gaps } = await materialFor(context, request);
  const parts = sections.flatMap(({ key, entries }) =>
    entries.length > 0 ? [[key, digestOf(JSON.stringify(entries.map(({ forms }) => forms.at(-1)!.text)))]] : [],
  );
  const options = { ...request.options, ...assets };
  const pin: Pin = { ...options, ...origin, parts: Object.fromEntries(parts) };
  const opening = openingOf(header, request);
  const { body, shown, leftOut } = fit(sections, gaps, options.bytes, Buffer.byteLength(sealed(opening, pin)));
  const text = sealed(opening + body, pin);
  const brief: Brief = {
    repository: context.header,
    text,
    tokens: Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN),
    places: places.filter(({ id }) => shown.has(id)).map(({ id, path, start, end }) => ({ id, path, start, end })),
    assets: assets.assets.filter((each) => shown.has(each)),
    left_out: leftOut,
  };
  return { brief, pin };
}

function stateOf({ header, tree }: Context): Pick<Pin, 'revision' | 'files'> {
  return { revision: header.revision, files: digestOf(tree.files.map(({ path, hash }) => path + hash).join('\n')) };
}

async function hasEdits(context: Context): Promise<boolean> {
  const { call, repository, header } = context;
  if (repository.isRemote || !header.revision) return false;
  return patchesOf(context, await call.bus.request('ingest.diff', { repository })).length > 0;
}
