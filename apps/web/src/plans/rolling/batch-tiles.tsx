import { Button, Group, Text } from '@mantine/core';
import type { PlanStep } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { Fragment, type ReactNode } from 'react';
import { SearchInput } from '../../kit/search-input';
import { Truncated } from '../../kit/truncated';
import { useUrlState } from '../../navigation/use-url-state';
import { batchesAround, batchesOf, fewNodes, stepKey, type Batch } from './batches';
import classes from './rolling.module.css';

interface BatchTilesProps {
  readonly steps: readonly PlanStep[];
  /** The batch that is under way. */
  readonly current?: number;
  readonly children: (step: PlanStep) => ReactNode;
}

/** Every node as a tile in its batch. A long run is folded, and can be searched. */
export function BatchTiles({ steps, current, children }: BatchTilesProps): ReactNode {
  const t = useTranslations('planRun.batches');
  const kit = useTranslations('kit');
  const [{ find, unfolded }, setView] = useUrlState({ find: '', unfolded: false });
  const isLong = steps.length > fewNodes;
  const wanted = isLong ? find.trim().toLowerCase() : '';
  const all = batchesOf(steps.filter(({ subject }) => subject.name.includes(wanted)));
  const shown = unfolded || wanted !== '' ? all : batchesAround(all, current ?? 0);
  const inClusters = new Set(steps.map(({ cluster }) => cluster)).size > 1;
  const placeOf = (batch: Batch): string => {
    const places = batch.steps.flatMap(({ cluster, maintenance }) => [
      inClusters && cluster,
      maintenance?.zone,
    ]);
    return [...new Set(places.filter(Boolean))].join(' · ');
  };
  return (
    <>
      {isLong && (
        <Group gap="xs" mb="sm">
          <SearchInput
            label={t('find')}
            value={find}
            onChange={(typed) => setView({ find: typed }, { replace: true })}
          />
          {wanted === '' && (
            <>
              <Text c="dimmed" ml="auto">
                {t('shown', { count: shown.length, total: all.length })}
              </Text>
              <Button variant="default" onClick={() => setView({ unfolded: !unfolded })}>
                {t(unfolded ? 'fold' : 'unfold')}
              </Button>
            </>
          )}
        </Group>
      )}
      {shown.length === 0 && <Text c="dimmed">{kit('noMatch')}</Text>}
      <ol className={classes.batches} data-wide={all.some((batch) => batch.steps.length > 6)}>
        {shown.map((batch) => (
          <li key={batch.wave} aria-current={batch.wave === current ? 'step' : undefined}>
            <div className={classes.batchTitle}>
              <b>{t('number', { number: batch.wave + 1 })}</b>
              <Truncated>{placeOf(batch)}</Truncated>
            </div>
            <div className={classes.tiles}>
              {batch.steps.map((step) => (
                <Fragment key={stepKey(step)}>{children(step)}</Fragment>
              ))}
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}
