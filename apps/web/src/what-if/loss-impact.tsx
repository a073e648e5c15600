import { Anchor, Button, Group, Text } from '@mantine/core';
import { getWhatIf, longestList, type WhatIf } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { Panel } from '../kit/page';
import { QueryBoundary } from '../kit/query-boundary';
import { Time } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { CutShort } from '../plans/preview/cut-short';
import { ImpactReport } from '../plans/preview/impact-report';
import { Simulating } from './simulating';
import type { Choice } from './use-choice';
import classes from './what-if.module.css';

const nodesAtFirst = 24;

/** It holds still while it is read, and is simulated again only on request. */
export function LossImpact({
  cluster,
  choice,
}: {
  readonly cluster: string;
  readonly choice: Choice;
}): ReactNode {
  const t = useTranslations('whatIf');
  const query = useOperation(getWhatIf, { cluster, ...choice, listLimit: longestList.ofImpact });
  if (query.isPending) return <Simulating />;
  return (
    <QueryBoundary query={query}>
      {(reply) => (
        <>
          <CutShort omitted={reply.omitted} />
          <ImpactReport impact={reply.impact} />
          <LostNodes {...reply} />
          <Group gap="xs">
            <Text size="xs" c="dimmed">
              {t.rich('simulated', { time: () => <Time at={reply.simulatedAt} /> })}
            </Text>
            <Button
              variant="default"
              size="compact-xs"
              loading={query.isFetching}
              onClick={() => void query.refetch()}
            >
              {t('again')}
            </Button>
          </Group>
        </>
      )}
    </QueryBoundary>
  );
}

function LostNodes({ cluster, nodes, nodeCount, nodesLeft }: WhatIf): ReactNode {
  const t = useTranslations('whatIf');
  const [expanded, setExpanded] = useState(false);
  const shown = expanded ? nodes : nodes.slice(0, nodesAtFirst);
  return (
    <Panel
      title={t('lostNodes')}
      description={t('lostOfAll', { lost: nodeCount, all: nodeCount + nodesLeft })}
    >
      <ul className={classes.names}>
        {shown.map((name) => (
          <li key={name}>
            <Link href={links.node(cluster, name)}>{name}</Link>
          </li>
        ))}
        {shown.length < nodes.length && (
          <li>
            <Anchor component="button" onClick={() => setExpanded(true)}>
              {t('more', { count: nodes.length - shown.length })}
            </Anchor>
          </li>
        )}
      </ul>
    </Panel>
  );
}
