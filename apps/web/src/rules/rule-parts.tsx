import { Group, Text } from '@mantine/core';
import type { PoolRuleView } from '@taintdeck/contract';
import { patternOf } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TaintChip } from '../kit/chips';
import { Status, Tag } from '../kit/status';

interface RuleProps {
  readonly rule: PoolRuleView;
}

export function RuleClusters({ rule: { clusters = [], clusterSelector = '' } }: RuleProps): ReactNode {
  const t = useTranslations('rules');
  if (clusters.length === 0 && clusterSelector === '') return t('allClusters');
  return (
    <Group gap={6}>
      {clusters.join(', ')}
      {clusterSelector !== '' && <Tag>{clusterSelector}</Tag>}
    </Group>
  );
}

export function RuleNodes({ rule: { selector } }: RuleProps): ReactNode {
  const t = useTranslations('rules');
  return selector === undefined ? t('allNodes') : <Tag>{selector}</Tag>;
}

export function RuleDemand({ rule }: RuleProps): ReactNode {
  const t = useTranslations('rules');
  const { key, value, effect } = patternOf(rule);
  return (
    <Group gap={6} maw={420}>
      <span>{t(rule.carry === undefined ? 'never' : 'carry')}</span>
      {effect === undefined ? <Tag>{key}</Tag> : <TaintChip taint={{ key, value, effect }} wrap linked />}
    </Group>
  );
}

export function RuleState({ rule: { nodeCount, breachCount, mutedCount } }: RuleProps): ReactNode {
  const t = useTranslations('rules');
  if (nodeCount === 0) return <Status tone="neutral">{t('idle')}</Status>;
  return (
    <Group gap={6}>
      {breachCount > 0 ? (
        <Status tone="bad">{t('broken', { count: breachCount, total: nodeCount })}</Status>
      ) : (
        <Status tone="good">{t('holds', { count: nodeCount - mutedCount })}</Status>
      )}
      {mutedCount > 0 && <Text c="dimmed">{t('muted', { count: mutedCount })}</Text>}
    </Group>
  );
}
