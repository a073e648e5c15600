import { Anchor, Group, SegmentedControl, Stack, Table, Text, Title } from '@mantine/core';
import { rehearseAdmissionPolicy, type PolicyRehearsal as Rehearsal } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';
import { Notice } from '../kit/notice';
import { qualifiedName } from '../kit/qualified-name';
import { QueryBoundary } from '../kit/query-boundary';
import { Status, Tag } from '../kit/status';
import { Time, useExactTime } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';

const periods = ['7', '30', '90'];

export function PolicyRehearsal({ name }: { readonly name: string }): ReactNode {
  const t = useTranslations('admissionPolicy');
  const sentence = useReason();
  const exactTime = useExactTime();
  const [openedAt] = useState(Date.now);
  const [days, setDays] = useState('30');
  const since = new Date(openedAt - Number(days) * 86_400_000).toISOString();
  const query = useOperation(rehearseAdmissionPolicy, { name, since });
  return (
    <Stack gap="sm">
      <Group>
        <SegmentedControl
          aria-label={t('period')}
          data={periods.map((value) => ({ value, label: t('days', { count: value }) }))}
          value={days}
          onChange={setDays}
        />
      </Group>
      <QueryBoundary query={query}>
        {(rehearsal) => (
          <>
            <Text c="dimmed">{t('rehearsalText', { since: exactTime(rehearsal.since) })}</Text>
            <Counts {...rehearsal} />
            {rehearsal.notes.map(sentence).map((text) => (
              <Notice key={text} tone="warn">
                {text}
              </Notice>
            ))}
            {rehearsal.people.map((person) => (
              <Person key={person.user} {...person} />
            ))}
            {rehearsal.workloadCount > 0 && <Workloads cluster={name} {...rehearsal} />}
          </>
        )}
      </QueryBoundary>
    </Stack>
  );
}

function Counts({ refused, admitted, unknown }: Rehearsal): ReactNode {
  const t = useTranslations('admissionPolicy');
  return (
    <Stack gap={6}>
      <Group gap="xs">
        <Status pill tone={refused > 0 ? 'bad' : 'neutral'}>
          {t('refused', { count: refused })}
        </Status>
        <Status pill tone={admitted > 0 ? 'good' : 'neutral'}>
          {t('admitted', { count: admitted })}
        </Status>
        <Status pill tone={unknown > 0 ? 'warn' : 'neutral'}>
          {t('unknown', { count: unknown })}
        </Status>
      </Group>
      {unknown > 0 && (
        <Text c="dimmed" size="xs">
          {t('unknownText')}
        </Text>
      )}
    </Stack>
  );
}

function Person({ user, count, latest }: Rehearsal['people'][number]): ReactNode {
  const t = useTranslations('admissionPolicy');
  const sentence = useReason();
  return (
    <Section title={user} text={t('refused', { count })} more={count - latest.length}>
      {latest.map(({ changeId, at, subject, reason }) => (
        <Table.Tr key={changeId}>
          <Table.Td w={{ base: '60%', sm: '36%' }} pr="sm">
            <Anchor component={Link} href={links.change(changeId)}>
              {qualifiedName(subject)}
            </Anchor>
            <Text c="dimmed" size="xs">
              <Time at={at} />
            </Text>
          </Table.Td>
          <Table.Td>{sentence(reason)}</Table.Td>
        </Table.Tr>
      ))}
    </Section>
  );
}

function Workloads({
  cluster,
  workloads,
  workloadCount,
}: Rehearsal & { readonly cluster: string }): ReactNode {
  const t = useTranslations('admissionPolicy');
  return (
    <Section title={t('workloads')} text={t('workloadsText')} more={workloadCount - workloads.length}>
      {workloads.map(({ subject, rules, podsRefused }) => (
        <Table.Tr key={subjectKey(subject)}>
          <Table.Td w={{ base: '60%', sm: '36%' }} pr="sm">
            <Anchor component={Link} href={links.workload(cluster, subject)}>
              {qualifiedName(subject)}
            </Anchor>
            <Text c="dimmed" size="xs">
              {subject.kind}
            </Text>
          </Table.Td>
          <Table.Td>
            <Group gap={6}>
              {rules.map((rule) => (
                <Tag key={rule}>{rule}</Tag>
              ))}
            </Group>
            {podsRefused && (
              <Text mt={4} fw={500}>
                {t('podsRefused')}
              </Text>
            )}
          </Table.Td>
        </Table.Tr>
      ))}
    </Section>
  );
}

interface SectionProps {
  readonly title: string;
  readonly text: string;
  /** How many rows are left out. */
  readonly more: number;
  readonly children: ReactNode;
}

function Section({ title, text, more, children }: SectionProps): ReactNode {
  const t = useTranslations('admissionPolicy');
  return (
    <Stack gap={2} mt="xs">
      <Group gap="xs" align="baseline" style={{ rowGap: 0 }}>
        <Title order={3}>{title}</Title>
        <Text c="dimmed" size="xs">
          {text}
        </Text>
      </Group>
      <Table aria-label={title} horizontalSpacing={0} verticalSpacing={6}>
        <Table.Tbody>{children}</Table.Tbody>
      </Table>
      {more > 0 && (
        <Text c="dimmed" size="xs">
          {t('more', { count: more })}
        </Text>
      )}
    </Stack>
  );
}
