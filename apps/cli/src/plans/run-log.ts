import type { Plan, PlanStep, RollingRun } from '@taintdeck/contract';
import { counted } from '../terminal/wording';
import { table } from '../terminal/table';
import type { Line } from '../terminal/terminal';
import { byBatch, downLine, endLines, holdUps, nodeCells, notesOn } from './run-lines';
import { spansClusters } from './step-words';
import { nodeCommand } from './ways-on';

/** The estimate slides while a batch is late, and is worth a line only now and then. */
const estimateStepMs = 300_000;

const keyOf = ({ cluster, subject }: PlanStep): string => `node ${cluster} ${subject.name}`;

/** Turns successive looks at a rolling plan into lines about what has changed. */
export class RunLog {
  private readonly told = new Map<string, string>();

  news(plan: Plan): Line[] {
    const lines = [...this.ofNodes(plan)];
    if (plan.run && plan.status === 'applying') lines.push(...this.ofRun(plan.run, plan));
    const time = `${new Date().toISOString().slice(11, 19)}Z  `;
    return lines.map((line) => [{ text: time, tone: 'dim' }, ...[line].flat()]);
  }

  private *ofNodes(plan: Plan): Generator<Line> {
    const joinsNow = this.told.size === 0;
    const [steps, showCluster] = [byBatch(plan), spansClusters(plan.steps)];
    const notes = steps.map((step) => noteOn(step, plan));
    // All nodes and the longest phase make the table, so that lines printed at different times line up.
    const lines = table([
      ...steps.map((step, index) => [...nodeCells(step, plan, showCluster), notes[index] ?? '']),
      ...steps.slice(0, 1).map((step) => nodeCells(step, plan, showCluster).with(-1, 'returning')),
    ]);
    for (const [index, step] of steps.entries()) {
      const changed = this.isNew(keyOf(step), [step.phase, notes[index]]);
      if (changed && step.phase !== 'waiting' && !(joinsNow && step.phase === 'done'))
        yield lines[index] ?? '';
    }
  }

  private *ofRun(run: RollingRun, plan: Plan): Generator<Line> {
    const { outcome, nextWaveAt, progress } = plan;
    if (this.isNew('outcome', outcome) && outcome) yield outcome.message;
    if (this.isNew('waits', [run.waitingFor, nextWaveAt])) yield* holdUps(run, plan);
    const down = downLine(run, plan);
    if (this.isNew('down', down)) yield down;
    const estimate = Math.floor(Date.parse(run.estimatedEnd ?? '') / estimateStepMs);
    if (this.isNew('progress', [plan.wave, estimate]))
      yield [`${progress.pending} of ${counted(progress.total, 'node')} to go.`, ...endLines(run)].join(' ');
  }

  private isNew(key: string, value: unknown): boolean {
    const [before, now] = [this.told.get(key), JSON.stringify(value)];
    this.told.set(key, now);
    return now !== before;
  }
}

function noteOn(step: PlanStep, plan: Plan): string {
  const [first = '', ...more] = notesOn(step);
  if (step.maintenance?.waitingFor[0]?.code === 'wait_release')
    return `It is empty. When the work is done: ${nodeCommand('release', plan, step.cluster, step.subject.name)}`;
  // A node that is out waits for its hold alone. The workloads matter once it returns.
  return more.length > 0 && step.phase !== 'out' ? `${first} (and ${more.length} more)` : first;
}
