import { Group, Text } from '@mantine/core';
import { IconHourglass } from '@tabler/icons-react';
import type { Plan, PlanStep, RollingRun } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { LoadMore } from '../../kit/data-table';
import { Panel } from '../../kit/page';
import { Time } from '../../kit/time';
import { isHeld, NodePhase } from '../node-phase';
import { PlanButton } from '../plan-button';
import plans from '../plans.module.css';
import { SubjectLink } from '../preview/subject-link';
import { useFirst } from '../preview/use-first';
import { isPausedAt, shownPhase, stepKey } from './batches';
import { NodeWaits } from './node-waits';
import { ReleaseAll } from './release-all';
import { ReleaseButton } from './release-button';
import classes from './rolling.module.css';

interface WaitingForProps {
  readonly plan: Plan;
  readonly run: RollingRun;
  readonly onChoose: (step: PlanStep) => void;
}

export function WaitingFor({ plan, run, onChoose }: WaitingForProps): ReactNode {
  const t = useTranslations('planRun');
  const sentence = useReason();
  const held = plan.steps.filter(isHeld);
  // No other order than this, so that a row does not move from under a finger as its phase changes.
  const first = useFirst(held.toSorted((a, b) => Number(isPausedAt(b, run)) - Number(isPausedAt(a, run))));
  const idle = plan.status === 'paused' ? 'paused' : plan.nextWaveAt === null ? 'choosing' : 'window';
  return (
    <Panel title={t('waitingFor')} actions={<ReleaseAll plan={plan} />} flush>
      <ul className={plans.rows}>
        {run.waitingFor.map((reason, index) => (
          <li key={index} className={plans.note} data-tone="info">
            <IconHourglass size={16} aria-hidden />
            {sentence(reason)}
          </li>
        ))}
        {first.items.map((step) => (
          <li key={stepKey(step)} className={classes.held}>
            <div>
              <SubjectLink cluster={step.cluster} subject={step.subject} />
              <Group gap="0 8px" fz="xs" c="dimmed" mt={2}>
                <NodePhase phase={shownPhase(step, run)} />
                {step.maintenance?.since && <Time at={step.maintenance.since} />}
              </Group>
            </div>
            <NodeWaits step={step} limit={3} />
            <Group gap="xs" wrap="nowrap" justify="flex-end">
              <ReleaseButton plan={plan} step={step} />
              <PlanButton
                plan={plan}
                name="skip"
                aria-label={t('node.skip', { node: step.subject.name })}
                onClick={() => onChoose(step)}
              />
            </Group>
          </li>
        ))}
        {held.length + run.waitingFor.length === 0 && (
          <li>
            <Text c="dimmed">{t(`idle.${idle}`)}</Text>
          </li>
        )}
      </ul>
      <LoadMore pages={first} />
    </Panel>
  );
}
