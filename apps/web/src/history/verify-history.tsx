import { Button, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconDownload, IconShieldCheck } from '@tabler/icons-react';
import { exportChainHeads, verifyHistory } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { useReason } from '../i18n/use-reason';
import { ActionButton } from '../kit/action-button';
import { Dialog } from '../kit/dialog';
import { ErrorNotice } from '../kit/notice';
import { Facts } from '../kit/page';
import { LoadingState } from '../kit/states';
import { Status } from '../kit/status';
import { useScope } from '../navigation/use-scope';

export function VerifyHistory(): ReactNode {
  const t = useTranslations('history.verify');
  const sentence = useReason();
  const { clusters } = useScope();
  const [opened, { open, close }] = useDisclosure();
  const { mutate, data, error, isPending } = useAction(verifyHistory, { inlineError: true });
  const start = (): void => {
    open();
    if (!isPending) mutate({ params: { clusters }, body: {} });
  };
  return (
    <>
      <ActionButton
        needs="audit"
        variant="default"
        leftSection={<IconShieldCheck size={14} />}
        onClick={start}
      >
        {t('label')}
      </ActionButton>
      <Dialog opened={opened} onClose={close} title={t('title')} size="lg">
        <Stack>
          {isPending && <LoadingState />}
          <ErrorNotice error={error} />
          {data?.chains.map(({ clusterId, cluster, records, fault }) => (
            <Facts
              key={clusterId}
              facts={[
                [
                  cluster,
                  <>
                    <Status tone={fault ? 'bad' : 'good'}>{t(fault ? 'broken' : 'intact')}</Status> ·{' '}
                    {fault ? sentence(fault) : t('records', { count: records })}
                  </>,
                ],
              ]}
            />
          ))}
          {data?.chains.length === 0 && <Text>{t('nothing')}</Text>}
          <Text c="dimmed">{t('hint')}</Text>
          <Group justify="flex-end">
            <Button
              component="a"
              variant="default"
              download="chain-heads.json"
              href={api.urlOf(exportChainHeads, { clusters })}
              leftSection={<IconDownload size={14} />}
            >
              {t('heads')}
            </Button>
          </Group>
        </Stack>
      </Dialog>
    </>
  );
}
