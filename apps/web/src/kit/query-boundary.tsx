import { Button } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { isWithdrawn, mayRetry } from '../api/client';
import { useReason } from '../i18n/use-reason';
import { Notice } from './notice';
import { EmptyState, ErrorState, LoadingState, NoMatchState } from './states';

interface QueryBoundaryProps<Data> {
  /** From `useOperation` or `usePages`. */
  readonly query: {
    readonly data: Data | undefined;
    readonly error: Error | null;
    readonly refetch: () => unknown;
  };
  /** Without it, a list is empty when it has no `items`. */
  readonly isEmpty?: (data: Data) => boolean;
  readonly empty?: ReactNode;
  /** Give it while a filter is set: an empty result then says so, and offers to clear it. */
  readonly onClearFilters?: (() => void) | false;
  readonly children: (data: Data) => ReactNode;
}

export function QueryBoundary<Data extends object>(props: QueryBoundaryProps<Data>): ReactNode {
  const { query, isEmpty = hasNoItems, empty, onClearFilters, children } = props;
  const { data, error, refetch } = query;
  const t = useTranslations('kit');
  const sentence = useReason();
  if (error && (data === undefined || isWithdrawn(error)))
    return <ErrorState error={error} onRetry={refetch} />;
  if (data === undefined) return <LoadingState />;
  const nothing = onClearFilters ? (
    <NoMatchState onClear={onClearFilters} />
  ) : (
    (empty ?? <EmptyState title={t('empty')} />)
  );
  return (
    <>
      {error && (
        <Notice
          tone="warn"
          action={
            mayRetry(error) && (
              <Button variant="default" size="compact-xs" onClick={() => void refetch()}>
                {t('retry')}
              </Button>
            )
          }
        >
          {t('outOfDate', { cause: sentence(error) })}
        </Notice>
      )}
      {isEmpty(data) ? nothing : children(data)}
    </>
  );
}

function hasNoItems(data: object): boolean {
  return 'items' in data && Array.isArray(data.items) && data.items.length === 0;
}
