import { textOfBytes } from '../contracts/text.ts';

/** Reads no further than the limit, so that an endless pipe or a huge file fills no memory. */
export async function boundedText(stream: AsyncIterable<Uint8Array>, megabytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    if ((bytes += chunk.length) > megabytes * 2 ** 20) throw new RangeError(`it is larger than ${megabytes} MB`);
    chunks.push(chunk);
  }
  return textOfBytes(Buffer.concat(chunks));
}
