import { Group } from '@mantine/core';
import type { Plan } from '@taintdeck/contract';
import { groupBy } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Panel } from '../../kit/page';
import { Truncated } from '../../kit/truncated';
import { NodePhase, toneOfPhase } from '../node-phase';
import { BatchTiles } from './batch-tiles';
import { shownPhase } from './batches';
import { DownNow } from './down-now';
import { NodeDialog } from './node-dialog';
import classes from './rolling.module.css';
import { RunFigures } from './run-figures';
import { useChosenNode } from './use-chosen-node';
import { WaitingFor } from './waiting-for';

interface RunScreenProps {
  readonly plan: Plan;
  /** False once the page has lost touch with the server. */
  readonly isCurrent: boolean;
}

/** A rolling plan that has started. */
export function RunScreen({ plan, isCurrent }: RunScreenProps): ReactNode {
  const t = useTranslations('planRun');
  const sentence = useReason();
  const [chosen, choose] = useChosenNode(plan);
  const { run, steps, wave } = plan;
  const unknown = isCurrent ? (run?.downUnknown ? sentence(run.downUnknown) : null) : t('down.outOfTouch');
  return (
    <>
      {run && (
        <>
          <RunFigures plan={plan} run={run} downIsKnown={unknown === null} />
          <div className={classes.present}>
            <WaitingFor plan={plan} run={run} onChoose={choose} />
            <DownNow run={run} unknown={unknown} />
          </div>
        </>
      )}
      <Panel
        title={t('batches.title')}
        description={run && t('batches.chosenAgain')}
        actions={[...groupBy(steps, (step) => shownPhase(step, run))].map(([phase, { length }]) => (
          <Group key={phase} gap={4} fz="xs" mr={4}>
            <NodePhase phase={phase} /> <b>{length}</b>
          </Group>
        ))}
      >
        <BatchTiles steps={steps} current={run ? wave : undefined}>
          {(step) => (
            <button
              type="button"
              className={classes.tile}
              data-tone={toneOfPhase(shownPhase(step, run))}
              aria-haspopup="dialog"
              onClick={() => choose(step)}
            >
              <Truncated>{step.subject.name}</Truncated> <NodePhase phase={shownPhase(step, run)} />
            </button>
          )}
        </BatchTiles>
      </Panel>
      {chosen && <NodeDialog plan={plan} step={chosen} onClose={() => choose()} />}
    </>
  );
}
