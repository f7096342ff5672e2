// The time and peak memory of any command, to compare with another indexer. usage: node bench/command.mjs COMMAND ...
import { printTable, timeAndMemory } from './measure.mjs';

const [command, ...words] = process.argv.slice(2);
printTable(process.argv.slice(2).join(' '), [await timeAndMemory(command, words, {})]);
