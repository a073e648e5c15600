import { Box } from '@mantine/core';
import { IconLoader, IconPlugConnectedX, IconPointFilled } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useLiveEvents } from '../api/use-live-events';
import { useRole } from '../api/use-session';
import { Status } from '../kit/status';
import { useScope } from '../navigation/use-scope';

const looks = {
  live: { tone: 'good', icon: IconPointFilled },
  connecting: { tone: 'neutral', icon: IconLoader },
  lost: { tone: 'bad', icon: IconPlugConnectedX },
} as const;

export function LiveIndicator(): ReactNode {
  const t = useTranslations('shell');
  const mayRead = useRole('read');
  const connection = useLiveEvents(mayRead);
  const inPast = useScope().at !== undefined;
  if (!mayRead || (inPast && connection !== 'lost')) return null;
  return (
    <Box role="status" fz="xs" display="flex" title={t(`connectionHint.${connection}`)}>
      <Status {...looks[connection]}>{t(`connection.${connection}`)}</Status>
    </Box>
  );
}
