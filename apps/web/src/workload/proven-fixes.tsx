import { Stack, Text, Title } from '@mantine/core';
import type { PendingPods, WorkloadView } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { CodeBlock } from '../kit/code-block';
import { CannotEdit } from '../verdict/cannot-edit';
import { EditTolerations } from '../verdict/edit-tolerations';
import { Kind } from '../verdict/names';
import classes from './workload.module.css';

interface ProvenFixesProps {
  readonly view: WorkloadView;
  readonly fixes: PendingPods['fixes'];
}

export function ProvenFixes({ view, fixes }: ProvenFixesProps): ReactNode {
  const t = useTranslations('workload.pending');
  const words = useTranslations('verdict');
  const sentence = useReason();
  return (
    <Stack gap="sm" miw={0} className={classes.fixes}>
      <div>
        <Title order={3}>{t('fixes')}</Title>
        <Kind>{t('fixesHint', { count: fixes.length })}</Kind>
      </div>
      {fixes.map(({ reason, nodeCount, tolerations, yaml }, index) => (
        <Stack key={index} gap={6} miw={0}>
          <div>
            <Text>{sentence(reason)}</Text>
            {nodeCount > 0 && <Kind>{t('opens', { count: nodeCount })}</Kind>}
          </div>
          {yaml !== null && (
            <>
              <CodeBlock label={t('fixYaml', { place: index + 1 })} code={yaml} />
              {view.uneditable ? (
                <CannotEdit why={view.uneditable} />
              ) : (
                <div>
                  <EditTolerations
                    cluster={view.cluster}
                    workload={view.workload}
                    add={tolerations}
                    primary={index === 0}
                  >
                    {words('addMissing', { count: tolerations.length })}
                  </EditTolerations>
                </div>
              )}
            </>
          )}
        </Stack>
      ))}
    </Stack>
  );
}
