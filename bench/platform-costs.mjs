// What the processes of a stack use. Only Linux gives a figure for processor time.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const TICKS_PER_SECOND = 100;

/** The clock, and the processor seconds of each part so far. A part's children count, such as git and parser workers. */
export function usageOf({ processes, nats, neo4j }) {
  const secondsOf = (wanted) =>
    Object.values(processes)
      .filter(({ service, isRunning }) => service === wanted && isRunning)
      .reduce((sum, { pid }) => sum + processorSeconds(pid), 0);
  const { user, system } = process.cpuUsage();
  return {
    'wall s': performance.now() / 1000,
    ...Object.fromEntries(['ingest', 'parser', 'query'].map((service) => [service, secondsOf(service)])),
    NATS: processorSeconds(nats.pid),
    Neo4j: processorSeconds(neo4j.pid),
    bench: (user + system) / 1e6,
  };
}

export function usageBetween(before, after, divisor = 1) {
  return Object.fromEntries(Object.keys(after).map((name) => [name, (after[name] - before[name]) / divisor]));
}

export function bytesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .map((path) => statSync(join(folder, path)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
}

function processorSeconds(pid) {
  try {
    // Its own user and system time, and that of the children that have ended.
    const ticks = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').slice(11, 15).map(Number);
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((task) => childrenOf(pid, task))
      .reduce((sum, child) => sum + processorSeconds(child), ticks.reduce((a, b) => a + b) / TICKS_PER_SECOND);
  } catch {
    // The process has ended, or this is not Linux.
    return 0;
  }
}

function childrenOf(pid, task) {
  try {
    return readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean);
  } catch {
    // The thread has ended.
    return [];
  }
}
