import { largestBatch as limit, type PlanPreview } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Panel } from '../../kit/page';
import { Status } from '../../kit/status';
import { Truncated } from '../../kit/truncated';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { Consequences } from '../preview/impact-sections';
import { BatchTiles } from './batch-tiles';
import { Figures } from './figures';
import classes from './rolling.module.css';

interface RehearsalProps {
  readonly preview: PlanPreview;
  /** The size of batch that was asked for. */
  readonly batch: number;
}

/** What the simulation of a whole rolling plan found, before the plan starts. */
export function Rehearsal({ preview, batch }: RehearsalProps): ReactNode {
  const t = useTranslations('planRun.rehearsal');
  const batches = useTranslations('planRun.batches');
  const format = useFormatter();
  const sentence = useReason();
  const { rehearsal, steps, waveCount, maxEvictions, impact } = preview;
  if (!rehearsal) return null;
  const { largestBatch, safeBatch, evictions, unavoidable } = rehearsal;
  const isWhole = impact.complete && !impact.hidden.outages;
  const count = unavoidable.length;
  return (
    <>
      <Figures
        figures={[
          {
            name: batches('title'),
            value: format.number(waveCount),
            note: t(largestBatch < Math.min(batch, steps.length) ? 'smaller' : 'size', {
              count: largestBatch,
              batch,
            }),
          },
          {
            name: t('safeBatch'),
            value: `${safeBatch >= limit ? '≥ ' : ''}${format.number(safeBatch)}`,
            note: t(impact.complete ? 'safeHint' : 'partial'),
            tone: impact.complete ? undefined : 'warn',
          },
          {
            name: t('unavoidable'),
            value: isWhole ? format.number(count) : t('atLeast', { count }),
            note: isWhole ? t('workloads', { count }) : t('partial'),
            tone: count > 0 ? 'bad' : isWhole ? undefined : 'warn',
          },
          {
            name: t('limit'),
            value: format.number(maxEvictions ?? impact.counts.evictions),
            note: t('simulated', { count: evictions }),
            tone: maxEvictions !== null && maxEvictions < evictions ? 'warn' : undefined,
          },
        ]}
      />
      {count > 0 && (
        <Panel title={t('unavoidable')} flush>
          <Consequences
            items={unavoidable.map(({ reason, ...one }) => ({ ...one, tone: 'bad', text: sentence(reason) }))}
          />
        </Panel>
      )}
      <Panel title={batches('title')} description={batches('chosenAgain')}>
        <BatchTiles steps={steps}>
          {({ cluster, subject: { name } }) => (
            <Link href={links.node(cluster, name)} className={classes.tile} data-tone="neutral">
              <Truncated>{name}</Truncated>
              {unavoidable.some((one) => one.cluster === cluster && one.node === name) && (
                <Status tone="bad">{t('outage')}</Status>
              )}
            </Link>
          )}
        </BatchTiles>
      </Panel>
    </>
  );
}
