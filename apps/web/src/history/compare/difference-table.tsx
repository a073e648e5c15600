import { Group, Stack, Text } from '@mantine/core';
import { IconLock } from '@tabler/icons-react';
import {
  labelTexts,
  selectorTexts,
  type compareStates,
  type FleetDifference,
  type OutputOf,
} from '@taintdeck/contract';
import { sameValue, subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import type { Pages } from '../../api/use-operation';
import { TaintChip, TaintList, TextChip, TolerationChip } from '../../kit/chips';
import { DataTable } from '../../kit/data-table';
import { TaintDiff, TextDiff, TolerationDiff } from '../../kit/list-diff';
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
          cell: ({ subject, left, right }) => (
            <>
              <Side subject={subject} side={left} />
              <Selection side={left} other={right} />
            </>
          ),
        },
        {
          id: 'right',
          header: headers.right,
          width: '38%',
          cell: ({ subject, left, right }) => (
            <>
              <Side subject={subject} side={right} against={left} />
              <Selection side={right} other={left} marked />
            </>
          ),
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
  if (isWorkload && against && tolerations.length + against.tolerations.length > 0)
    return <TolerationDiff before={against.tolerations} after={tolerations} />;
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

interface SelectionProps {
  readonly side: FleetDifference['left'];
  readonly other: FleetDifference['left'];
  /** Marks what was added and removed since the other side. */
  readonly marked?: boolean;
}

/** A workload's selectors, or the labels that they read, where the two sides differ in them. */
function Selection({ side, other, marked }: SelectionProps): ReactNode {
  const t = useTranslations('history.compare');
  if (!side) return null;
  const [own = [], others = []] = [side, other ?? { labels: side.labels, nodeSelector: {} }].map((one) => [
    ...labelTexts(one.labels),
    ...selectorTexts(one),
  ]);
  if (sameValue(own, others)) return null;
  const labelled = Object.keys({ ...side.labels, ...other?.labels }).length > 0;
  return (
    <Stack gap={4} align="flex-start" py={2}>
      <Text size="xs" c="dimmed">
        {t(labelled ? 'labels' : 'selectors')}
      </Text>
      {marked && other ? (
        <TextDiff before={others} after={own} />
      ) : (
        own.map((text) => <TextChip key={text} text={text} />)
      )}
      {own.length === 0 && !marked && t('none')}
    </Stack>
  );
}
