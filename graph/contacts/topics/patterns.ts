import { type Channel, TOPIC_GAP } from '../../../contracts/data-contacts.ts';

/** `possible` when it depends on a part of either name that only running the code would tell. */
export type Match = 'certain' | 'possible' | undefined;

export function isLiteral(name: string): boolean {
  return !/[*>#]/.test(name) && !name.includes(TOPIC_GAP);
}

/** Whether a subscription to `pattern` receives what is published to `name`. */
export function matchTopic(channel: Channel, pattern: string, name: string): Match {
  if (channel !== 'nats' && channel !== 'amqp-route') return matchWhole(pattern, name);
  const [wanted, given] = [pattern.split('.'), name.split('.')];
  const match = matchWords(channel, wanted, given);
  // `orders.{}` could be `{}.created`, but nothing says so.
  const sharesWord = given.some((word) => wanted.includes(word) && word !== TOPIC_GAP);
  return match === 'possible' && !sharesWord ? undefined : match;
}

function matchWords(channel: Channel, wanted: string[], given: string[]): Match {
  // For each count of given words, how well the wanted words so far cover that many.
  let row: Match[] = ['certain'];
  for (const word of wanted) {
    const fewest = word === '>' && channel === 'nats' ? 1 : word === '#' && channel !== 'nats' ? 0 : undefined;
    const next: Match[] = [];
    for (let count = 0; count <= given.length; count++) {
      if (fewest !== undefined) next[count] = better(next[count - 1], row[count - fewest]);
      else if (row[count - 1])
        next[count] = worse(row[count - 1], word === '*' ? 'certain' : matchGaps(word, given[count - 1]!));
    }
    row = next;
  }
  return row[given.length];
}

/** A Kafka subscription has `*` where its regular expression allowed anything. */
function matchWhole(pattern: string, name: string): Match {
  if (!pattern.includes('*')) return matchGaps(pattern, name);
  return fits(pattern.split('*'), name) ? 'certain' : undefined;
}

function matchGaps(a: string, b: string): Match {
  if (!a.includes(TOPIC_GAP) && !b.includes(TOPIC_GAP)) return a === b ? 'certain' : undefined;
  return fits(a.split(TOPIC_GAP), b) || fits(b.split(TOPIC_GAP), a) ? 'possible' : undefined;
}

/** Whether the text is these parts with anything between them. */
function fits(parts: string[], text: string): boolean {
  if (parts.length === 1) return parts[0] === text;
  if (!text.startsWith(parts[0]!)) return false;
  let at = parts[0]!.length;
  for (const part of parts.slice(1, -1)) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.slice(at).endsWith(parts.at(-1)!);
}

function better(a: Match, b: Match): Match {
  return a === 'certain' ? a : (b ?? a);
}

function worse(a: Match, b: Match): Match {
  return a === 'certain' ? b : b && a;
}
