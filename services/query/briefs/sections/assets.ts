import { CodeatlasError } from '../../../../contracts/errors.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { composeAssets } from '../../../../graph/library/compose.ts';
import { entry, REQUIRED, type Section } from '../fit.ts';
import type { Request } from '../pin.ts';

/** What a rebuild asks for in place of what was asked for. A problem may be about an asset that has no pin. */
export type PinnedAssets = Required<Pick<Request['options'], 'assets'>> & Pick<Request['options'], 'asset_problems'>;

/** An asset is there whole or not at all. Constraints get their room first. */
export async function assetsFor(
  { call, repository }: Context,
  { options, isRebuild }: Request,
): Promise<{ section: Section; pinned: PinnedAssets }> {
  const { assets, pins, problems } = await composeAssets(call, repository, options.assets);
  const messages = problems.map(({ message }) => message);
  const lost = isRebuild ? options.assets!.filter((pin) => !pins.includes(pin)) : [];
  if (lost.length > 0)
    throw new CodeatlasError('not_found', `Its assets are not all in this Library: ${lost.join(', ')}.`);
  const told = isRebuild ? (options.asset_problems ?? []) : messages;
  const entries = [
    ...told.map((message) => entry(message, REQUIRED, `- Problem: ${message}`)),
    ...assets.map(({ pin, kind, text }) => entry(pin, kind === 'constraint' ? 6 : 12, `\n${text.trim()}`)),
  ];
  return {
    section: { key: 'assets', title: 'From the Library', entries, more: 'get_asset' },
    pinned: { assets: pins, asset_problems: told.length > 0 ? told : undefined },
  };
}
