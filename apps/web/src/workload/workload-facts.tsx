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

export function Selector({ labels }: { readonly labels: WorkloadView['nodeSelector'] }): ReactNode {
  const none = useTranslations('verdict')('none');
  const tags = Object.entries(labels).map(([key, value]) => <Tag key={key}>{`${key}=${value}`}</Tag>);
  return tags.length > 0 ? <Group gap={4}>{tags}</Group> : none;
}

export function Affinity({ label, terms }: { readonly label: string; readonly terms: unknown }): ReactNode {
  return <CodeBlock label={label} code={JSON.stringify(terms, null, 2)} maxHeight={200} />;
}

export function WorkloadFacts({ view }: { readonly view: WorkloadView }): ReactNode {
  const t = useTranslations('workload.facts');
  const format = useFormatter();
  const sentence = useReason();
  const { cluster, replicas, requiredAffinity, nodeName, runtimeClassName, scheduler, manager } = view;
  return (
    <Panel title={t('title')}>
      <Facts
        facts={[
          [t('selector'), <Selector key="selector" labels={view.nodeSelector} />],
          requiredAffinity != null && [
            t('affinity'),
            <Affinity key="affinity" label={t('affinity')} terms={requiredAffinity} />,
          ],
          nodeName !== null && [
            t('nodeName'),
            <Link key="node" href={links.node(cluster, nodeName)}>
              {nodeName}
            </Link>,
          ],
          runtimeClassName !== null && [t('runtimeClass'), runtimeClassName],
          replicas !== null && [t('replicas'), format.number(replicas)],
          scheduler !== null && [t('scheduler'), scheduler],
          manager !== null && [t('manager'), sentence(manager.directEdit)],
        ]}
      />
    </Panel>
  );
}
