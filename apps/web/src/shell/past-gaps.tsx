import { Box } from '@mantine/core';
import { listGaps } from '@taintdeck/contract';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { GapNotice } from '../kit/gap-notice';
import { useScope } from '../navigation/use-scope';

/** Above every view of an instant at which a cluster was not being watched. */
export function PastGaps(): ReactNode {
  const { at, clusters } = useScope();
  const { data } = useOperation(listGaps, { at: at ?? '', clusters }, { enabled: at !== undefined });
  if (at === undefined || !data?.items.length) return null;
  return (
    <Box mb="md">
      <GapNotice gaps={data.items} />
    </Box>
  );
}
