import { CodeatlasError } from '../../contracts/errors.ts';
import type { Observation } from '../../contracts/test-evidence.ts';

/** Shares observations out over calls of at most so many bytes. One that is larger is cut into pieces. */
export function callsOf(observations: readonly Observation[], bytes: number): Observation[][] {
  const calls: Observation[][] = [];
  let room = 0;
  for (const piece of observations.flatMap((observation) => piecesOf(observation, bytes))) {
    const size = sizeOf(piece);
    if (size > room) {
      calls.push([]);
      room = bytes;
    }
    calls.at(-1)!.push(piece);
    room -= size;
  }
  return calls;
}

function piecesOf(observation: Observation, bytes: number): Observation[] {
  if (sizeOf(observation) <= bytes) return [observation];
  const { kind, name, loaded, tests } = observation;
  const { own, ran } = tests[0]!;
  if (tests.length === 1 && loaded.length < 2 && ran.length < 2) {
    throw new CodeatlasError('limit_exceeded', `The evidence of ${name} does not fit into calls of ${bytes} bytes.`);
  }
  return [0, 1].flatMap((half) => {
    const halfOf = <Item>(items: readonly Item[]): Item[] =>
      items.slice(Math.ceil((items.length * half) / 2), Math.ceil((items.length * (half + 1)) / 2));
    // A suite's own code is every test file, which one piece is enough to name.
    const some =
      tests.length > 1 ? halfOf(tests) : [{ ...tests[0]!, own: half && kind !== 'tests' ? [] : own, ran: halfOf(ran) }];
    return piecesOf(withoutUnusedParts({ ...observation, loaded: halfOf(loaded), tests: some }), bytes);
  });
}

function withoutUnusedParts(observation: Observation): Observation {
  const { files, loaded, tests } = observation;
  const used = [...new Set([loaded, ...tests.flatMap(({ own, ran }) => [own, ran])].flat())].sort((a, b) => a - b);
  const places = new Map(used.map((old, place) => [old, place]));
  const moved = (old: number[]): number[] => old.map((place) => places.get(place)!);
  let next = 0;
  return {
    ...observation,
    files: files
      .map((file) => ({ ...file, parts: file.parts.filter(() => places.has(next++)) }))
      .filter(({ parts }) => parts.length > 0),
    loaded: moved(loaded),
    tests: tests.map((test) => ({ ...test, own: moved(test.own), ran: moved(test.ran) })),
  };
}

function sizeOf(observation: Observation): number {
  return Buffer.byteLength(JSON.stringify(observation)) + 1;
}
