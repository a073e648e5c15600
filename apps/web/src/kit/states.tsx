import { Button, Group, Skeleton, Text, VisuallyHidden } from '@mantine/core';
import {
  IconAlertOctagon,
  IconFilterOff,
  IconInbox,
  IconLock,
  IconZoomQuestion,
  type Icon,
} from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { mayRetry, statusOf } from '../api/client';
import { useReason } from '../i18n/use-reason';
import classes from './states.module.css';

interface EmptyStateProps {
  readonly icon?: Icon;
  readonly title: string;
  readonly action?: ReactNode;
  readonly children?: ReactNode;
}

export function EmptyState({ icon: Icon = IconInbox, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className={classes.state}>
      <span className={classes.stateIcon}>
        <Icon size={20} aria-hidden />
      </span>
      <Text size="md" fw={600}>
        {title}
      </Text>
      {children && (
        <Text component="div" c="dimmed" maw={480}>
          {children}
        </Text>
      )}
      {action && (
        <Group gap="xs" mt="sm" justify="center">
          {action}
        </Group>
      )}
    </div>
  );
}

export function NoMatchState({ onClear }: { readonly onClear: () => void }): ReactNode {
  const t = useTranslations('kit');
  return (
    <EmptyState
      icon={IconFilterOff}
      title={t('noMatch')}
      action={
        <Button variant="default" onClick={onClear}>
          {t('clearFilters')}
        </Button>
      }
    />
  );
}

export function ForbiddenState({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <EmptyState icon={IconLock} title={useTranslations('kit')('forbidden')}>
      {children}
    </EmptyState>
  );
}

export function ErrorState({
  error,
  onRetry,
}: {
  readonly error: Error;
  readonly onRetry: () => unknown;
}): ReactNode {
  const t = useTranslations('kit');
  const sentence = useReason()(error);
  const status = statusOf(error);
  if (status === 403) return <ForbiddenState>{sentence}</ForbiddenState>;
  return (
    <div role="alert">
      <EmptyState
        icon={status === 404 ? IconZoomQuestion : IconAlertOctagon}
        title={t(status === 404 ? 'notFound' : 'failed')}
        action={
          mayRetry(error) && (
            <Button variant="default" onClick={() => void onRetry()}>
              {t('retry')}
            </Button>
          )
        }
      >
        {sentence}
      </EmptyState>
    </div>
  );
}

export function LoadingState(): ReactNode {
  return (
    <div className={classes.loading} role="status" aria-busy>
      <VisuallyHidden>{useTranslations('kit')('loading')}</VisuallyHidden>
      {[72, 90, 58, 81, 66].map((width) => (
        <Skeleton key={width} height={12} width={`${width}%`} />
      ))}
    </div>
  );
}
