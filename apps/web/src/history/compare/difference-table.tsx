import { Group, Stack, Text } from '@mantine/core';
import { IconLock } from '@tabler/icons-react';
import type { compareStates, FleetDifference, OutputOf } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Pages } from '../../api/use-operation';
import { TaintChip, TaintList, TolerationChip } from '../../kit/chips';
import { DataTable } from '../../kit/data-table';
import { TaintDiff, TolerationDiff } from '../../kit/list-diff';
import { qualifiedName } from '../../kit/qualified-name';
import { Status } from '../../kit/status';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { Aside } from '../change-parts';

type Sides = Readonly<Record<'left' | 'right', string>>;

interface DifferenceTableProps {
  readonly pages: Pages<OutputOf<typeof compareStates>>;
  readonly clusters: Sides;
  readonly headers: Sides;
}

export function DifferenceTable({ pages, clusters, headers }: DifferenceTableProps): ReactNode {
  const t = useTranslations('history');
  const subjectCell = ({ subject, right }: FleetDifference): ReactNode => {
    const { kind, namespace, name } = subject;
    const filter = { Pool: { pool: name }, Node: { node: name } }[kind] ?? { kind, namespace, name };
    return (
      <>
        <Link href={links.history({ cluster: right ? clusters.right : clusters.left, ...filter })}>
          {qualifiedName(subject) || t('noPool')}
        </Link>
        <Aside parts={[{ Pool: t('filters.pool'), Node: t('filters.node') }[kind] ?? kind]} />
      </>
    );
  };
  return (
    <DataTable
      stacked
      label={t('compare.differences')}
      rows={pages.items}
      rowKey={({ subject }) => subjectKey(subject)}
      pages={pages}
      columns={[
        { id: 'subject', header: t('compare.subject'), cell: subjectCell, width: '24%' },
        {
          id: 'left',
          header: headers.left,
          width: '38%',
          cell: ({ subject, left }) => <Side subject={subject} side={left} />,
        },
        {
          id: 'right',
          header: headers.right,
          width: '38%',
          cell: ({ subject, left, right }) => <Side subject={subject} side={right} against={left} />,
        },
      ]}
    />
  );
}

interface SideProps {
  readonly subject: FleetDifference['subject'];
  readonly side: FleetDifference['left'];
  /** Marks what was added and removed since this side. */
  readonly against?: FleetDifference['left'];
}

function Side({ subject, side, against }: SideProps): ReactNode {
  const t = useTranslations('history');
  if (!side) return <Status tone="neutral">{t('compare.absent')}</Status>;
  const { taints, partialTaints, cordoned, tolerations } = side;
  const isWorkload = subject.namespace !== null;
  if (isWorkload && against) return <TolerationDiff before={against.tolerations} after={tolerations} />;
  const anyTaint = taints.length + (against?.taints.length ?? 0) > 0;
  return (
    <Stack gap={4} align="flex-start" py={2}>
      {tolerations.map((toleration, index) => (
        <TolerationChip key={index} toleration={toleration} wrap />
      ))}
      {isWorkload && tolerations.length === 0 && t('compare.noTolerations')}
      {anyTaint && against && <TaintDiff before={against.taints} after={taints} />}
      {!isWorkload && (anyTaint ? !against : partialTaints.length === 0) && (
        <TaintList taints={taints} wrap />
      )}
      {partialTaints.map((taint, index) => (
        <Group key={index} gap={6}>
          <TaintChip taint={taint} wrap />
          <Text size="xs" c="dimmed">
            {t('timeline.legend.some')}
          </Text>
        </Group>
      ))}
      {cordoned && (
        <Status tone="warn" icon={IconLock}>
          {t('cordoned')}
        </Status>
      )}
    </Stack>
  );
}
