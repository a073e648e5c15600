import { Group, Stack, Text } from '@mantine/core';
import type { PoolRuleView } from '@taintdeck/contract';
import { patternOf } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TaintChip, TextChip } from '../kit/chips';
import { isKeyOf } from '../kit/is-key-of';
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
      {clusterSelector !== '' && <TextChip text={clusterSelector} />}
    </Group>
  );
}

export function RuleNodes({ rule: { selector } }: RuleProps): ReactNode {
  const t = useTranslations('rules');
  return selector === undefined ? t('allNodes') : <TextChip text={selector} />;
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

export function RuleState({ rule }: RuleProps): ReactNode {
  const { nodeCount, breachCount, mutedCount, forbiddenCount, definitionCount } = rule;
  const t = useTranslations('rules');
  const holds = breachCount + forbiddenCount === 0;
  return (
    <Stack gap={2} align="flex-start">
      {breachCount > 0 && <Status tone="bad">{t('broken', { count: breachCount, total: nodeCount })}</Status>}
      {forbiddenCount > 0 && <Status tone="bad">{t('forbidden', { count: forbiddenCount })}</Status>}
      {holds && nodeCount === 0 && <Status tone="neutral">{t('idle')}</Status>}
      {holds && nodeCount > 0 && <Status tone="good">{t('holds', { count: nodeCount - mutedCount })}</Status>}
      {definitionCount > 0 && <Status tone="warn">{t('definitions', { count: definitionCount })}</Status>}
      {mutedCount > 0 && <Text c="dimmed">{t('muted', { count: mutedCount })}</Text>}
    </Stack>
  );
}

const enforcementTones = {
  on: 'good',
  waiting: 'warn',
  awaiting_approval: 'warn',
  awaiting_plan: 'info',
  no_live_cluster: 'warn',
  stopped: 'bad',
  barred: 'bad',
} as const;

export function EnforcementState({ rule: { enforcement } }: RuleProps): ReactNode {
  const t = useTranslations('rules.enforcement');
  if (!enforcement) return <Text c="dimmed">{t('off')}</Text>;
  const { status } = enforcement;
  return isKeyOf(enforcementTones, status) ? (
    <Status tone={enforcementTones[status]}>{t(`statuses.${status}`)}</Status>
  ) : (
    status
  );
}
