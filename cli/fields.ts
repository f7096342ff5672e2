import { createReadStream } from 'node:fs';
import { Option, type Command } from 'commander';
import * as z from 'zod';
import { CodeatlasError, messageOf } from '../contracts/errors.ts';
import { LARGEST_REQUEST_MEGABYTES } from '../contracts/limits.ts';
import type { Operation } from '../contracts/operation.ts';
import { boundedText } from './bounded-text.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const MAX_SHOWN_PATH = 200;
const ONE_WORD_FIELDS = ['path', 'repo'];
/** Some commands have these as flags, so the others take the flag beside their argument. */
const ALWAYS_FLAGS = ['base'];

/** An input field, with the place in the command line that holds it: a position, or an option's attribute. */
interface Field {
  name: string;
  schema: Schema;
  place: number | string;
}

/** Declares an argument or a flag for each input field. Validation is left to the operation's own schema. */
export function addFields(command: Command, { input, cli: { positionals } }: Operation): Field[] {
  const { properties, required = [] } = z.toJSONSchema(input, { io: 'input' });
  const schemas = properties as Record<string, Schema>;

  const fromArguments = positionals.map((name, place): Field => {
    const schema = schemas[name] ?? {};
    if (isDocument(name)) {
      command.argument(`[${name}]`, helpFor(schema, 'a file, or standard input'), '-');
      return { name, schema, place };
    }
    // The last argument takes all the remaining words, so that a question needs no quotes.
    const takesWords = place === positionals.length - 1 && !isNumeric(schema) && !ONE_WORD_FIELDS.includes(name);
    const label = takesWords ? `${name}...` : name;
    command.argument(required.includes(name) ? `<${label}>` : `[${label}]`, helpFor(schema));
    return { name, schema, place };
  });
  const fromFlags = Object.entries(schemas).flatMap(([name, schema]): Field[] => {
    if (positionals.includes(name) && !ALWAYS_FLAGS.includes(name)) return [];
    const option = optionFor(name, schema).makeOptionMandatory(required.includes(name));
    command.addOption(option.hideHelp(positionals.includes(name)));
    return [{ name, schema, place: option.attributeName() }];
  });
  return [...fromArguments, ...fromFlags];
}

/** The operation's input, from a command line that has been parsed. */
export async function readFields(command: Command, fields: Field[]): Promise<Record<string, unknown>> {
  const input: Record<string, unknown> = {};
  for (const { name, schema, place } of fields) {
    const positional = typeof place === 'number';
    const given = positional ? command.processedArgs[place] : command.getOptionValue(place);
    const words: string[] = [given ?? []].flat();
    if (words.length === 0) continue;
    if (name in input) throw new CodeatlasError('invalid_input', `${name}: give it as an argument or a flag, not both`);
    if (schema.type === 'boolean') input[name] = given;
    else if (holdsObjects(schema)) input[name] = jsonFrom(name, given);
    else if (schema.type === 'array') input[name] = positional ? words : words.flatMap((word) => word.split(','));
    else if (isNumeric(schema)) input[name] = numberFrom(name, given);
    else if (name === 'issue') input[name] = await (await import('./context/issue.ts')).readIssue(given);
    else if (isDocument(name)) input[name] = await readDocument(name, given);
    else input[name] = words.join(' ');
  }
  return input;
}

function optionFor(name: string, schema: Schema): Option {
  const flag = name.replaceAll('_', '-');
  const help = helpFor(schema);
  if (schema.type === 'boolean') {
    return schema.default
      ? new Option(`--no-${flag}`, `Turn off: ${schema.description}`)
      : new Option(`--${flag}`, help);
  }
  if (holdsObjects(schema))
    return new Option(`--${flag} <json>`, helpFor(schema, schema.oneOf ? 'a JSON object' : 'a JSON array of objects'));
  if (schema.type === 'array') {
    const collect = (word: string, earlier: string[] = []): string[] => [...earlier, word];
    return new Option(`--${flag} <list>`, helpFor(schema, 'repeat the flag, or use commas')).argParser(collect);
  }
  if (name === 'issue')
    return new Option('--issue <file|url>', helpFor(schema, 'a file, a URL, or - for standard input'));
  if (isDocument(name)) return new Option(`--${flag} <file>`, helpFor(schema, 'a file, or - for standard input'));
  return new Option(`--${flag} <${isNumeric(schema) ? 'number' : 'value'}>`, help);
}

function helpFor(schema: Schema, note?: string): string {
  const choices = schema.enum ?? (schema.items as Schema | undefined)?.enum;
  const hasDefault = schema.default !== undefined && schema.type !== 'boolean';
  const notes = [choices && `one of ${choices.join(', ')}`, hasDefault && `default ${schema.default}`, note].filter(
    Boolean,
  );
  return notes.length ? `${schema.description} (${notes.join('; ')})` : (schema.description ?? '');
}

function isNumeric({ type }: Schema): boolean {
  return type === 'integer' || type === 'number';
}

function holdsObjects({ items, oneOf }: Schema): boolean {
  return ((items ?? oneOf?.[0]) as Schema | undefined)?.type === 'object';
}

function jsonFrom(name: string, word: string): unknown {
  try {
    return JSON.parse(word);
  } catch (error) {
    throw new CodeatlasError('invalid_input', `${name}: expected JSON: ${messageOf(error)}`);
  }
}

/** A document is too long for a command line, so its flag or argument names a file. */
function isDocument(name: string): boolean {
  return name === 'diff' || name === 'list' || name === 'rebuild' || name === 'trace';
}

function numberFrom(name: string, word: string): number {
  if (word.trim() && Number.isFinite(Number(word))) return Number(word);
  throw new CodeatlasError('invalid_input', `${name}: expected a number, not "${word}"`);
}

async function readDocument(name: string, path: string): Promise<string> {
  // Several lines are the document itself, pasted.
  if (path.includes('\n')) return path;
  try {
    return await boundedText(path === '-' ? process.stdin : createReadStream(path), LARGEST_REQUEST_MEGABYTES);
  } catch (error) {
    if (error instanceof RangeError) throw new CodeatlasError('limit_exceeded', `${name}: ${error.message}.`);
    const shown = path.length > MAX_SHOWN_PATH ? `${path.slice(0, MAX_SHOWN_PATH)}…` : path;
    const reason = messageOf(error).replace(`, open '${path}'`, '');
    throw new CodeatlasError(
      'invalid_input',
      `cannot read the ${name} from ${shown}: ${reason}. Name a file, or pipe the text in.`,
    );
  }
}
