import { Group } from '@mantine/core';
import type { WorkloadView } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { CodeBlock } from '../kit/code-block';
import { Facts, Panel } from '../kit/page';
import { Tag } from '../kit/status';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useUnmodelled } from '../verdict/verdict-lines';

export function WorkloadFacts({ view }: { readonly view: WorkloadView }): ReactNode {
  const t = useTranslations('workload.facts');
  const none = useTranslations('verdict')('none');
  const format = useFormatter();
  const sentence = useReason();
  const unjudged = useUnmodelled();
  const { cluster, replicas, requiredAffinity, nodeName, runtimeClassName, unmodelled, manager } = view;
  const selector = Object.entries(view.nodeSelector).map(([key, value]) => (
    <Tag key={key}>{`${key}=${value}`}</Tag>
  ));
  return (
    <Panel title={t('title')}>
      <Facts
        facts={[
          [
            t('selector'),
            selector.length > 0 ? (
              <Group key="selector" gap={4}>
                {selector}
              </Group>
            ) : (
              none
            ),
          ],
          requiredAffinity != null && [
            t('affinity'),
            <CodeBlock
              key="affinity"
              label={t('affinity')}
              code={JSON.stringify(requiredAffinity, null, 2)}
              maxHeight={200}
            />,
          ],
          nodeName !== null && [
            t('nodeName'),
            <Link key="node" href={links.node(cluster, nodeName)}>
              {nodeName}
            </Link>,
          ],
          runtimeClassName !== null && [t('runtimeClass'), runtimeClassName],
          replicas !== null && [t('replicas'), format.number(replicas)],
          unmodelled.length > 0 && [t('unmodelled'), unjudged(unmodelled)],
          manager !== null && [t('manager'), sentence(manager.directEdit)],
        ]}
      />
    </Panel>
  );
}
