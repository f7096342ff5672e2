import type { Fact } from '../../contracts/operations/fusion/report.ts';
import type { Call } from '../answers/call.ts';
import { oneLine, tally } from '../answers/views.ts';
import { groupBy } from '../collections.ts';
import { isDeclaration } from '../contacts/rpcs/model.ts';
import { acrossRepositories, type Member } from '../organisation/members.ts';
import { fileNameOf } from '../tree.ts';
import { detailsOf, factOf, listed, servicesOf } from './facts.ts';
import type { Placed } from './keys.ts';

const BLOCK = /\b(?:message|enum|service|oneof)\s+(\w+)\s*\{|\{|\}|\b(\w+)\s*=\s*(\d+)\s*(?:\[[^\]]*\]\s*)?;/g;
const SHOWN_CHARACTERS = 60;

/** A numbered field of a message, or a value of an enum. */
interface Field {
  /** `Order #3` */
  slot: string;
  /** Its type and name. */
  text: string;
  line: number;
}

const fieldsAcross = acrossRepositories(async ({ graph, tree }) => {
  const sources = await graph.sources(tree.files.map(({ path }) => path).filter((path) => path.endsWith('.proto')));
  return new Map([...sources].map(([path, text]) => [path, fieldsIn(text)]));
});

/**
 * `.proto` files that declare the same service. A copy may lag behind, since the wire format allows that, but two that
 * give one field number different meanings misread each other.
 */
export async function copiedContracts(
  call: Call,
  members: readonly Member[],
  placed: readonly Placed[],
): Promise<Fact[]> {
  const declared = placed.filter(
    ({ end, name }) => isDeclaration(end.contact) && end.path.endsWith('.proto') && !name.startsWith('grpc.'),
  );
  const files = [...groupBy(declared, ({ end }) => `${end.repository}\n${end.path}`).values()];
  const families: Placed[][][] = [];
  for (const file of files) {
    const names = new Set(file.map(({ name }) => name));
    const kin = families.find((family) => family.flat().some(({ name }) => names.has(name)));
    if (kin) kin.push(file);
    else families.push([file]);
  }
  const shared = families.map((family) => family.map(([first]) => first!)).filter((all) => servicesOf(all).length > 1);
  if (shared.length === 0) return [];

  const fields = new Map((await fieldsAcross(call, members)).map(({ header, result }) => [header.name, result]));
  return shared.flatMap((copies) => {
    const services = servicesOf(copies);
    const subject = Object.keys(tally(copies.map(({ end }) => fileNameOf(end.path))))[0]!;
    const all = copies.flatMap(({ place, service }) =>
      (fields.get(place.repository)?.get(place.path) ?? []).map(({ slot, text, line }) => ({
        slot,
        service,
        name: `${slot} is ${text}`,
        place: { ...place, id: place.path, line },
      })),
    );
    const clashes = [...groupBy(all, ({ slot }) => slot).values()]
      .filter((own) => servicesOf(own).length > 1 && new Set(own.map(({ name }) => name)).size > 1)
      .flat();
    const copied = factOf(
      'copied_contract',
      services,
      { title: `${listed(services)} each hold a copy of the contract ${subject}`, subject },
      detailsOf(copies.map(({ place }) => ({ name: fileNameOf(place.path), place }))),
    );
    const title = `The copies of ${subject} give one field number different meanings`;
    return clashes.length > 0
      ? [copied, factOf('diverged_contract', servicesOf(clashes), { title, subject }, detailsOf(clashes))]
      : [copied];
  });
}

function fieldsIn(source: string): Field[] {
  const open: (string | undefined)[] = [];
  return source
    .replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, (text) => text.replace(/.+/g, ''))
    .split('\n')
    .flatMap((line, index) =>
      [...line.matchAll(BLOCK)].flatMap(({ 0: whole, 1: block, 2: name, 3: number, index: at }) => {
        if (whole === '}') open.pop();
        // The fields of a `oneof` are numbered with those of its message.
        else if (!name) open.push(whole.startsWith('oneof') ? undefined : block);
        const type = line.slice(0, at).replace(/^.*[;{}]|\boptional\b/g, '');
        if (!name || /\boption\b/.test(type)) return [];
        const slot = `${open.filter(Boolean).join('.')} #${number}`;
        return [
          { slot, text: oneLine(`${type.replace(/\s*([,<])\s*/g, '$1')} ${name}`, SHOWN_CHARACTERS), line: index + 1 },
        ];
      }),
    );
}
