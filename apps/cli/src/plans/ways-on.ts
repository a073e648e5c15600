import type { Plan } from '@taintdeck/contract';
import { shellQuoted } from '@taintdeck/scheduling';
import { section } from '../terminal/table';
import type { Line } from '../terminal/terminal';

export function nodeCommand(action: string, { id, clusters }: Plan, cluster: string, node: string): string {
  return `taintdeck plans ${action} ${id} ${node}${clusters.length > 1 ? ` --cluster ${shellQuoted(cluster)}` : ''}`;
}

/** The commands that go on from a plan that is scheduled or paused, or is rolling. */
export function waysOnLines(plan: Plan): Line[] {
  const { id, status, run, steps } = plan;
  const command = (action: string): string => `taintdeck plans ${action} ${id}`;
  if (status === 'scheduled')
    return section('From here', [
      [command('follow'), 'waits for the start, and shows the progress'],
      [command('cancel'), 'calls it off'],
    ]);
  if (!run) return [];
  if (status !== 'paused') return [`To follow it: ${command('follow')}`];
  const { pausedAt, waitingFor } = run;
  const out = steps.find(({ phase }) => phase === 'out');
  return section('From here', [
    [command('resume'), 'checks everything again, and goes on'],
    ...(waitingFor.some(({ code }) => code === 'rolling_node_down')
      ? [[`${command('resume')} --allow-nodes-down`, 'goes on although a node is not Ready']]
      : []),
    ...(pausedAt
      ? [[nodeCommand('skip', plan, pausedAt.cluster, pausedAt.name), 'leaves that node out, and goes on']]
      : []),
    ...(out ? [[nodeCommand('release', plan, out.cluster, out.subject.name), 'gives a node back']] : []),
    [command('cancel'), 'gives every node back, and ends it'],
  ]);
}
