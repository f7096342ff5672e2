import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { originOf } from '../../adapters/git/checkout.ts';
import { gitValue } from '../../adapters/git/run.ts';
import { CodeatlasError } from '../../contracts/errors.ts';
import { LONGEST_PLAN, MOST_PLANS } from '../../contracts/ideas.ts';
import { SETTINGS_FILE } from '../../contracts/repository-settings.ts';
import { plainTextOf } from '../../contracts/text.ts';
import { clipped } from '../../graph/answers/views.ts';
import { compareText, distinct } from '../../graph/collections.ts';
import { isPlan } from '../../graph/ideas/plan-names.ts';
import { maskSecrets } from '../../languages/secrets.ts';
import { readPlainFile, reasonOfFailure } from '../../services/ingest/working-tree/disk.ts';
import { listFolder, reachesFolder } from '../../services/ingest/working-tree/listing.ts';
import { ROOT_RULES } from '../../services/ingest/working-tree/rules.ts';
import { decode } from '../../services/parser/decode.ts';
import { choiceIn } from '../../services/summarizer/models/opt-out.ts';
import { checkoutAround } from '../remote/project.ts';

export interface ReadPlan {
  path: string;
  text: string;
  checkouts: string[];
  opts_out: boolean;
}

type Surroundings = Pick<ReadPlan, 'checkouts' | 'opts_out'>;

interface Located {
  location: string;
  /** Why it is not read. */
  reason?: string;
}

/** The plans that indexing would read in this folder, and in each checkout below it. */
export async function findPlans(
  folder: string,
): Promise<{ plans: ReadPlan[]; skipped: { path: string; reason: string }[] }> {
  // The rules of a checkout around it hold, unless they leave out the very folder that was asked for.
  const around = checkoutAround(folder)?.root ?? folder;
  const inner = pathWithin(around, folder);
  const found = await (inner && (await reachesFolder(around, inner)) ? walk(around, `${inner}/`) : walk(folder, ''));
  if (found.filter(({ reason }) => !reason).length > MOST_PLANS) {
    throw new CodeatlasError('limit_exceeded', `${folder} holds more than ${MOST_PLANS} plans. Name a folder in it.`);
  }

  const surroundings = new Map<string, Promise<Surroundings>>();
  const surroundingsOf = (here: string): Promise<Surroundings> => {
    if (!surroundings.has(here)) {
      const outer = dirname(here) === here ? undefined : surroundingsOf(dirname(here));
      const joined = Promise.all([outer, namesOf(here, here === folder), optsOut(here)]).then(
        ([above, names, isOff]) => ({
          checkouts: distinct([...(above?.checkouts ?? []), ...names]),
          opts_out: isOff || Boolean(above?.opts_out),
        }),
      );
      surroundings.set(here, joined);
    }
    return surroundings.get(here)!;
  };
  const plans: ReadPlan[] = [];
  const skipped = [];
  for (const { location, reason } of found.sort((a, b) => compareText(a.location, b.location))) {
    const path = pathWithin(folder, location);
    const read = reason ? { skipped: reason } : await textOf(location);
    if ('skipped' in read) skipped.push({ path, reason: read.skipped });
    else plans.push({ path, text: read.text, ...(await surroundingsOf(dirname(location))) });
  }
  return { plans, skipped: skipped.slice(0, MOST_PLANS) };
}

/** `within` is a folder of `root` with its last slash, or empty. */
async function walk(root: string, within: string): Promise<Located[]> {
  const found: Located[] = [];
  const waiting = [ROOT_RULES];
  for (let rules = waiting.pop(); rules && found.length <= 2 * MOST_PLANS; rules = waiting.pop()) {
    const { prefix } = rules;
    const isInside = prefix.startsWith(within);
    if (!isInside && !within.startsWith(prefix)) continue;
    // A checkout has rules of its own, whatever holds it.
    if (prefix && isInside && existsSync(join(root, prefix, '.git'))) {
      found.push(...(await walk(join(root, prefix), '')));
      continue;
    }
    const listing = await listFolder(root, rules);
    for (const subfolder of listing.subfolders) waiting.push(subfolder);
    for (const { path, skipped } of isInside ? listing.files : []) {
      if (isPlan(path) || !listing.rules) found.push({ location: join(root, path), reason: skipped });
    }
  }
  return found;
}

async function textOf(location: string): Promise<{ text: string } | { skipped: string }> {
  const name = basename(location);
  try {
    const decoded = await decode(readPlainFile(location), name);
    // One character more tells the service that the plan goes on.
    return 'skipped' in decoded ? decoded : { text: clipped(maskSecrets(decoded.text, name), LONGEST_PLAN + 1) };
  } catch (error) {
    return { skipped: reasonOfFailure(error) ?? 'it is gone' };
  }
}

/** A file that cannot be read counts as opting out. */
async function optsOut(folder: string): Promise<boolean> {
  try {
    const { isOff, isSound } = await choiceIn(plainTextOf(readFileSync(join(folder, SETTINGS_FILE))));
    return isOff || !isSound;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOENT';
  }
}

/** What a checkout may be called in `model_excluded_repos`: by its folder, its main worktree's, or its origin. */
async function namesOf(folder: string, isChosen: boolean): Promise<string[]> {
  if (!existsSync(join(folder, '.git'))) return isChosen ? [basename(folder)] : [];
  const places = await Promise.all([gitValue(folder, 'rev-parse', '--git-common-dir'), originOf(folder)]);
  const [main, origin] = places.map((place = '') =>
    place
      .replace(/^\w+:\/\/[^/]*|^[^/\\]+:|[\\/]?\.(?:git|bare)\/?$|[?#].*/g, '')
      .split(/[\\/]/)
      .filter(Boolean),
  );
  return [basename(folder), ...main!.slice(-1), ...origin!.map((_, index) => origin!.slice(index).join('/'))];
}

function pathWithin(root: string, location: string): string {
  return relative(root, location).replaceAll(sep, '/');
}
