import { renderLines } from '../../../../contracts/operations/answer.ts';
import { taskLines } from '../../../../contracts/operations/intent/change-tasks.ts';
import type { Context } from '../../../../graph/answers/context.ts';
import { nodeMap } from '../../../../graph/nodes.ts';
import { listChangeTasks } from '../../intent/change-tasks.ts';
import { REQUIRED, type Section } from '../fit.ts';
import type { Lead } from '../leads.ts';

const WEIGHT = { use: 3, import: 1.5 };

/** A change task as the work to do. Its edges say exactly where that lies. */
export async function changeTaskFor(
  context: Context,
  id: string,
): Promise<{ id: string; section: Section; leads: Lead[] }> {
  const task = (await listChangeTasks(context, { id })).tasks[0]!;
  const nodes = await nodeMap(
    context.graph,
    task.edges.map(({ from }) => from),
  );
  const leads = task.edges.flatMap(({ from, to, type, lines: [line] }): Lead[] => {
    const node = nodes.get(from);
    const weight = type === 'IMPORTS' ? WEIGHT.import : WEIGHT.use;
    return node ? [{ node, line, weight, reason: `depends on ${to}` }] : [];
  });
  const forms = [
    { text: renderLines(taskLines({ ...task, edges: task.edges.slice(0, 1) })), rank: REQUIRED },
    ...(task.edges.length > 1 ? [{ text: renderLines(taskLines(task)), rank: 20 }] : []),
  ];
  const entries = [{ label: task.id, forms }];
  return { id: task.id, leads, section: { key: 'task', title: 'Change task', entries, more: 'list_change_tasks' } };
}
