import { Group, Stack } from '@mantine/core';
import type { WorkloadView } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { TolerationChip } from '../kit/chips';
import { Facts, Panel } from '../kit/page';
import { Affinity, Selector } from './workload-facts';

/** What admission is inferred to add. Nothing where it is taken to add only its defaults. */
export function Admission({ view: { injected, admission } }: { readonly view: WorkloadView }): ReactNode {
  const t = useTranslations('workload.admission');
  const facts = useTranslations('workload.facts');
  const sentence = useReason();
  if (!injected && admission.length === 0) return null;
  const { tolerations = [], nodeSelector = {}, requiredAffinity, schedulerName } = injected ?? {};
  return (
    <Panel title={t('title')} description={t(injected ? 'fromPods' : 'hint')}>
      <Facts
        facts={[
          tolerations.length > 0 && [
            t('tolerations'),
            <Group key="tolerations" gap={4}>
              {tolerations.map((toleration, index) => (
                <TolerationChip key={index} toleration={toleration} wrap />
              ))}
            </Group>,
          ],
          Object.keys(nodeSelector).length > 0 && [
            facts('selector'),
            <Selector key="selector" labels={nodeSelector} />,
          ],
          requiredAffinity != null && [
            facts('affinity'),
            <Affinity key="affinity" label={t('affinity')} terms={requiredAffinity} />,
          ],
          schedulerName != null && [facts('scheduler'), schedulerName],
          admission.length > 0 && [
            t('plugins'),
            <Stack key="plugins" gap={2}>
              {admission.map((note, index) => (
                <div key={index}>{sentence(note)}</div>
              ))}
            </Stack>,
          ],
        ]}
      />
    </Panel>
  );
}
