import type { Key } from 'node:readline';
import { setTimeout as pause } from 'node:timers/promises';
import { messageOf } from '../../contracts/errors.ts';
import type { LiveEvent } from '../../contracts/live-events.ts';
import type { Dashboard } from '../../contracts/operations/briefs/get-dashboard.ts';
import type { Output } from '../../client/index.ts';
import { runUntilStopped } from '../server-process.ts';
import { type Flags, readSettings } from '../settings.ts';
import { localActor } from '../user.ts';
import { openFeed } from './feed.ts';
import { frameOf, type View } from './layout.ts';
import { openScreen, type Screen } from './screen.ts';

const ROWS = 12;
const LEAST_PAUSE_MILLISECONDS = 250;
const LONGEST_PAUSE_MILLISECONDS = 5000;
/** However busy the repository is, reading takes about a fifth of the time at most. */
const PAUSE_FACTOR = 4;

/** Shows the dashboard until the user leaves. It reads again only after an event, and draws only what changed. */
export async function showDashboard(given: { repo?: string; rows?: number }, flags: Flags): Promise<never> {
  const settings = await readSettings(['home', 'root', 'remote', 'watch'], flags);
  const feed = await openFeed(settings, flags);
  const session = { folder: settings.root, actor: localActor() };
  const input = { rows: ROWS, ...given };
  const view: View = { scroll: 0 };
  const troubles: { reading?: string; connection?: string } = {};
  let activity: string | undefined = 'Reading the graph…';
  let screen: Screen | undefined;

  function draw(): void {
    const { stdout } = process;
    const trouble = troubles.reading ?? troubles.connection;
    view.status = trouble
      ? { text: `NOT LIVE, trying again: ${trouble}`, isProblem: true }
      : activity
        ? { text: activity }
        : undefined;
    // A terminal that was never given a size reports none.
    const window = { columns: stdout.columns || 80, rows: stdout.rows || 24, hasColour: stdout.hasColors() };
    const frame = frameOf(view, window);
    view.scroll = frame.scroll;
    screen?.draw(frame.rows);
  }

  async function read(): Promise<void> {
    view.dashboard = (await feed.call('get_dashboard', { ...input }, session)) as Dashboard;
    activity = troubles.reading = undefined;
  }

  let [isReading, isDue] = [true, false];
  async function refresh(): Promise<void> {
    isDue = true;
    if (isReading) return;
    isReading = true;
    while (isDue) {
      isDue = false;
      const start = performance.now();
      await read().catch((error: unknown) => {
        troubles.reading = messageOf(error);
        isDue = true;
      });
      draw();
      const rest = troubles.reading ? Infinity : PAUSE_FACTOR * (performance.now() - start);
      await pause(Math.min(Math.max(rest, LEAST_PAUSE_MILLISECONDS), LONGEST_PAUSE_MILLISECONDS));
    }
    isReading = false;
  }

  const shownName = (): string | undefined => input.repo ?? view.dashboard?.graph?.repository.name;
  function hear(event: LiveEvent): void {
    if (event.type === 'progress' && (view.dashboard?.graph?.repository.name ?? event.repo) === event.repo) {
      activity = `Indexing ${event.repo}: ${event.phase}${event.total ? ` ${event.done}/${event.total}` : ''}`;
      if (view.dashboard) void refresh();
      draw();
    }
    // Every reading is audited, so to read again for records or access would never end.
    const isChange = event.type === 'changed' && event.what !== 'records' && event.what !== 'access';
    if (isChange || event.type === 'tool_call') void refresh();
  }

  async function switchRepository(step: number): Promise<void> {
    const listed = (await feed.call('list_repos', { budget: 1_000_000 }, session)) as Output<'list_repos'>;
    const names = listed.repositories.map(({ name }) => name).sort();
    input.repo = names.at((names.indexOf(shownName() ?? '') + step) % names.length);
    [activity, view.scroll] = [`Reading ${input.repo}…`, 0];
    draw();
    await refresh();
  }

  function press({ name = '', ctrl, shift }: Key, stop: () => void): void {
    if (ctrl ? name === 'c' || name === 'd' : name === 'q' || name === 'escape') return stop();
    const page = process.stdout.rows - 4;
    const moves: Record<string, number> = {
      up: -1,
      k: -1,
      down: 1,
      j: 1,
      pageup: -page,
      pagedown: page,
      space: page,
      home: -Infinity,
      end: Infinity,
    };
    const step = { left: -1, right: 1, tab: shift ? -1 : 1 }[name];
    // Whatever keeps the list from coming keeps the dashboard from coming too, which says why.
    if (step) void switchRepository(step).catch(refresh);
    view.scroll = Math.max(0, view.scroll + (moves[name] ?? 0));
    draw();
  }

  const close = (): Promise<void> => (screen?.close(), feed.close());
  return runUntilStopped(close, async (stop) => {
    screen = openScreen({ key: (key) => press(key, stop), redraw: draw });
    draw();
    await feed.listen({
      event: hear,
      connection(problem) {
        troubles.connection = problem;
        // Events that were missed are not sent again.
        if (problem) draw();
        else void refresh();
      },
    });
    // A first failure, such as an unknown repository or a wrong token, ends the command as it would any other.
    await read();
    draw();
    isReading = false;
    if (isDue) void refresh();
  });
}
