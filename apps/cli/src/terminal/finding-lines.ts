import { renderReason } from '@taintdeck/contract';
import type { Finding } from '@taintdeck/scheduling';
import type { Line, Tone } from './terminal';
import { subjectName } from './wording';

type Printable = Pick<Finding, 'subject' | 'reason' | 'consequence' | 'remedy'> &
  Record<'rule' | 'severity', string>;

const tones: Readonly<Record<string, Tone>> = { error: 'red', warning: 'yellow', info: 'cyan' };

export function* findingLines<Item extends Printable>(
  findings: readonly Item[],
  notesOn: (finding: Item) => readonly string[] = () => [],
): Generator<Line> {
  if (findings.length === 0) yield 'None.';
  for (const [index, finding] of findings.entries()) {
    const { severity, rule, subject, reason, consequence, remedy } = finding;
    if (index > 0) yield '';
    yield [
      { text: severity, tone: tones[severity] },
      `  ${subjectName(subject)}  `,
      { text: rule, tone: 'dim' },
    ];
    yield* [reason, consequence].map((each) => `  ${renderReason(each)}`);
    yield `  Fix: ${renderReason(remedy)}`;
    for (const note of notesOn(finding)) yield [{ text: `  ${note}`, tone: 'dim' }];
  }
}
