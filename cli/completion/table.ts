import type { Command, Option } from 'commander';
import * as z from 'zod';
import { TOOLSETS } from '../../contracts/operation.ts';
import { OPERATIONS } from '../../contracts/operations/registry.ts';
import { AGENT_HOOKS, type Setting, SETTINGS } from '../setting-definitions.ts';
import { keyOf } from '../settings.ts';

/**
 * What may be typed at some places. A place is the words of a command and then `-` for its flags, a flag for that
 * flag's value, the number of an argument, or `...` for any other argument. A flag without a place takes no value.
 */
export interface Row {
  places: string[];
  /** The words `:files`, `:folders` and `:text` stand alone, for what the shell finds or for nothing. */
  words: { word: string; help: string }[];
}

const LONGEST_HELP = 70;
const LISTS: Record<string, readonly string[]> = {
  toolsets: [...TOOLSETS, 'all'],
  agentHooks: [...AGENT_HOOKS, 'off'],
};
const PATH_NAMES = /file|path|report|target|near|diff|list$|trace|function|feature|part/;

export function tableOf(program: Command): Row[] {
  const rows = new Map<string, Row>();
  for (const [place, words] of placesOf(program, [])) {
    const key = JSON.stringify(words);
    if (!rows.has(key)) rows.set(key, { places: [], words });
    rows.get(key)!.places.push(place);
  }
  return [...rows.values()];
}

function* placesOf(command: Command, path: string[]): Generator<[string, Row['words']]> {
  const at = (last: string | number): string => ['codeatlas', ...path, last].join(' ');
  const help = command.createHelp();
  const fields = OPERATIONS.find(({ cli }) => cli.command === path.join(' '))?.input.shape as z.ZodRawShape | undefined;

  const flags = help.visibleOptions(command);
  yield [at('-'), flags.map(({ long, description }) => ({ word: long!, help: shortened(description) }))];
  for (const flag of flags.filter(({ required, optional }) => required || optional)) {
    yield [at(flag.long!), plain(valuesOf(flag, fields))];
  }

  const inner = help.visibleCommands(command).filter((each) => each.name() !== 'help');
  const names = inner.map((each) => ({ word: each.name(), help: shortened(each.summary() || each.description()) }));
  if (names.length > 0) yield [at(0), names];
  for (const [index, argument] of command.registeredArguments.entries()) {
    if (index === 0 && names.length > 0) continue;
    const name = argument.name();
    const choices =
      argument.argChoices ?? (path[0] === 'config' && name === 'key' ? settingKeys() : choicesOf(fields?.[name]));
    yield [at(argument.variadic ? '...' : index), plain(choices ?? [kindOf(name)])];
  }
  for (const each of inner) yield* placesOf(each, [...path, each.name()]);
}

function valuesOf(flag: Option, fields: z.ZodRawShape | undefined): readonly string[] {
  const name = flag.attributeName();
  const field = fields?.[keyOf(name)];
  const setting: Setting | undefined = field ? undefined : SETTINGS[name as keyof typeof SETTINGS];
  const choices = flag.argChoices ?? (setting && LISTS[name]) ?? choicesOf(field ?? setting?.schema());
  return choices ?? [kindOf(flag.flags.replace(/<(list|value)>/, '').replace(/.*<number>/, ''))];
}

function choicesOf(schema: z.core.$ZodType | undefined): string[] | undefined {
  if (!schema) return undefined;
  const described = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return (described.enum ?? (described.items as typeof described | undefined)?.enum)?.map(String);
}

function kindOf(name: string): string {
  if (/folder|\bdir/.test(name)) return ':folders';
  return PATH_NAMES.test(name) ? ':files' : ':text';
}

function settingKeys(): string[] {
  return Object.keys(SETTINGS).map(keyOf);
}

function plain(words: readonly string[]): Row['words'] {
  return words.map((word) => ({ word, help: '' }));
}

/** The first sentence, without the signs that a shell would have to have quoted. */
function shortened(text: string): string {
  const sentence = text.split(/\.(?:\s|$)| \(/)[0]!.replace(/[^ -~]|[\\`]/g, '');
  return sentence.length > LONGEST_HELP ? `${sentence.slice(0, LONGEST_HELP).replace(/[,;:]? \S*$/, '')}...` : sentence;
}
