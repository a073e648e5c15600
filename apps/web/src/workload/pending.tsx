import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import type { PendingPods, WorkloadView } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { Panel } from '../kit/page';
import { Time } from '../kit/time';
import { fitLooks } from '../verdict/fit';
import { EmptyPoolLine, ObstacleLines } from '../verdict/fit-now';
import { GroupTraits } from '../verdict/group-traits';
import { Line, Lines } from '../verdict/line';
import { GroupSize, NameList, useGroupName } from '../verdict/names';
import { ClosingChanges } from './closing-changes';
import { ProvenFixes } from './proven-fixes';
import classes from './workload.module.css';

interface PendingProps {
  readonly view: WorkloadView;
  readonly pending: PendingPods;
}

const answersAtFirst = 3;
const groupsAtFirst = 3;

/** A panel for each answer: the pods of one workload can wait for different reasons. */
export function PendingAnswers({ view }: Pick<PendingProps, 'view'>): ReactNode {
  const t = useTranslations('workload.pending');
  const [expanded, setExpanded] = useState(false);
  const answers = view.pending ?? [];
  const shown = expanded ? answers : answers.slice(0, answersAtFirst);
  const unanswered = answers.reduce((left, { podCount }) => left - podCount, view.pendingCount ?? 0);
  return (
    <>
      {shown.map((pending) => (
        <Pending key={pending.pods[0]} view={view} pending={pending} />
      ))}
      {answers.length > shown.length && (
        <Anchor component="button" ta="left" onClick={() => setExpanded(true)}>
          {t('moreAnswers', { count: answers.length - shown.length })}
        </Anchor>
      )}
      {unanswered > 0 && <Text c="dimmed">{t('unanswered', { count: unanswered })}</Text>}
    </>
  );
}

function Pending({ view, pending }: PendingProps): ReactNode {
  const t = useTranslations('workload.pending');
  const sentence = useReason();
  const { pods, podCount, since, why, schedulerMessage, closedBy, fixes, prospects, notJudged } = pending;
  const remarks = [
    ...prospects.map((reason) => ({ tone: 'info' as const, text: sentence(reason) })),
    ...notJudged.map((reason) => ({ tone: 'neutral' as const, text: sentence(reason) })),
  ].filter(({ text }) => text !== sentence(why));
  return (
    <Panel
      title={t('title', { count: podCount })}
      description={
        <>
          <NameList names={pods} total={podCount} />
          {since !== null && <> · {t.rich('created', { time: () => <Time at={since} /> })}</>}
        </>
      }
    >
      <Stack gap="md">
        <Stack gap={6}>
          <Text fw={600} size="md">
            {sentence(why)}
          </Text>
          {remarks.length > 0 && (
            <Lines>
              {remarks.map(({ tone, text }) => (
                <Line key={text} tone={tone}>
                  {text}
                </Line>
              ))}
            </Lines>
          )}
        </Stack>
        <div className={classes.diagnosis}>
          <Stack gap="md" miw={0}>
            <ClosingChanges closedBy={closedBy} />
            <ClosedGroups view={view} pending={pending} />
            {schedulerMessage !== null && (
              <Stack gap={4}>
                <Title order={3}>{t('scheduler')}</Title>
                <Text size="xs" c="dimmed" ff="monospace" lang="en">
                  {schedulerMessage}
                </Text>
              </Stack>
            )}
          </Stack>
          {fixes.length > 0 && <ProvenFixes view={view} fixes={fixes} />}
        </div>
      </Stack>
    </Panel>
  );
}

function ClosedGroups({ view, pending: { groups } }: PendingProps): ReactNode {
  const t = useTranslations('workload.pending');
  const nameOf = useGroupName();
  const [expanded, setExpanded] = useState(false);
  const shown = expanded || groups.length === groupsAtFirst + 1 ? groups : groups.slice(0, groupsAtFirst);
  const allGroups = view.groups.map(({ group }) => group);
  if (groups.length === 0) return null;
  return (
    <Stack gap={4}>
      <Title order={3}>{t('groups')}</Title>
      <ul className={classes.closedGroups}>
        {shown.map(({ group, fittingNodeCount: count, obstacles }) => (
          <li key={group.id}>
            <Stack gap={2} align="flex-start" miw={0}>
              <Group gap="0 6px" align="baseline" title={group.name}>
                {nameOf(group)} <GroupSize group={group} />
              </Group>
              <GroupTraits group={group} among={allGroups} />
            </Stack>
            <Lines>
              {group.emptyPool && <EmptyPoolLine pool={group.emptyPool} allowed={obstacles.length === 0} />}
              {count > 0 && <Line tone="neutral">{t('passes', { count })}</Line>}
              <ObstacleLines obstacles={obstacles} total={group.nodeCount} look={fitLooks.blocked} />
            </Lines>
          </li>
        ))}
      </ul>
      {groups.length > shown.length && (
        <Anchor component="button" ta="left" onClick={() => setExpanded(true)}>
          {t('moreGroups', { count: groups.length - shown.length })}
        </Anchor>
      )}
    </Stack>
  );
}
