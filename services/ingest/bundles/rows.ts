import {
  BUNDLE_FORMAT,
  BUNDLE_LIMITS,
  BUNDLE_VERSION,
  type BundleRow,
  bundleRowSchema,
} from '../../../contracts/bundles.ts';
import type { CodeatlasError } from '../../../contracts/errors.ts';
import { fitted, type PackedFormat, packedLinesOf, refusalOf } from './packed-lines.ts';

const BUNDLE: PackedFormat = {
  noun: 'bundle',
  format: BUNDLE_FORMAT,
  version: BUNDLE_VERSION,
  unpackedMegabytes: BUNDLE_LIMITS.unpackedMegabytes,
};

/** The rows of a bundle, each of a valid shape. Only when they end without a failure is the whole known to be sound. */
export async function* rowsOf(pieces: AsyncIterable<Buffer>): AsyncGenerator<BundleRow> {
  for await (const line of packedLinesOf(pieces, BUNDLE)) yield fitted(bundleRowSchema, line, BUNDLE);
}

export function refusal(cause: string, code?: 'invalid_input' | 'limit_exceeded'): CodeatlasError {
  return refusalOf(BUNDLE, cause, code);
}
