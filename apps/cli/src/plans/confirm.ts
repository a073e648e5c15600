import { createInterface } from 'node:readline';
import type { PlanSummary } from '@taintdeck/contract';
import { counted } from '../terminal/wording';

/** A script whose standard input is open but silent must not hang. */
const pipedAnswerMs = 2000;

/** Null when no answer comes. */
function ask(question: string): Promise<string | null> {
  const { stdin: input, stderr: output } = process;
  // The plan itself may have come that way.
  if (input.readableEnded) return Promise.resolve(null);
  const signal = input.isTTY ? undefined : AbortSignal.timeout(pipedAnswerMs);
  const lines = createInterface({ input, output, signal });
  return new Promise((resolve) => {
    lines.on('close', () => {
      if (!input.isTTY) input.destroy();
      resolve(null);
    });
    lines.question(question, (answer) => {
      resolve(answer.trim());
      lines.close();
    });
  });
}

/** Only a plan that evicts asks for more than a yes. */
export async function confirmed({ impact, maxEvictions }: PlanSummary): Promise<boolean> {
  const { evictions: shown } = impact.counts;
  const evictions = maxEvictions ?? shown;
  const allowance = evictions > shown ? `, and may delete up to ${evictions}` : '';
  const word = `evict ${evictions}`;
  const answer = await ask(
    evictions > 0
      ? `\nThis deletes ${counted(shown, 'pod')}${allowance}. Type "${word}" to apply it: `
      : '\nApply it? [y/N] ',
  );
  if (answer === null || !process.stdin.isTTY) process.stderr.write('\n');
  return evictions > 0 ? answer === word : /^y(es)?$/i.test(answer ?? '');
}
