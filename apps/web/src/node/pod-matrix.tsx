import { Group, Stack, Text, Title } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import type { NodeView, PodOnNode } from '@taintdeck/contract';
import { formatTaint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TolerationChip } from '../kit/chips';
import { qualifiedName } from '../kit/qualified-name';
import { EmptyState } from '../kit/states';
import { Status } from '../kit/status';
import { MatrixGrid } from '../matrix/matrix-grid';
import { useUrlState } from '../navigation/use-url-state';
import { TaintHeader } from '../nodes/cells';
import { fitLooks } from '../verdict/fit';
import { Kind, WorkloadLink } from '../verdict/names';
import { Origin, Reach } from '../verdict/tolerations';
import classes from './node.module.css';
import { PodFate, urgencyOf } from './pod-fate';
import { PodPanel, sourceOf } from './pod-panel';

interface PodMatrixProps {
  readonly node: NodeView;
  readonly pods: readonly PodOnNode[];
}

export function PodMatrix({ node, pods }: PodMatrixProps): ReactNode {
  const t = useTranslations('node');
  const [chosen, choose] = useUrlState({ pod: '', column: '' });
  const { cluster, taints } = node;
  if (pods.length === 0) return <EmptyState title={t('noPods')} />;

  const rows = pods.toSorted((a, b) => urgencyOf(a) - urgencyOf(b));
  const selected = {
    row: rows.findIndex((pod) => qualifiedName(pod) === chosen.pod),
    column: Math.max(0, taints.map(formatTaint).indexOf(chosen.column)),
  };
  const explained = rows[selected.row];
  const rowHeader = (pod: PodOnNode | undefined): ReactNode =>
    pod && (
      <Stack gap={0} miw={0}>
        <WorkloadLink cluster={cluster} workload={pod.workload} name={pod.name} />
        <Group gap={8} wrap="nowrap" fz="xs">
          <PodFate pod={pod} />
          <Kind>{pod.workload.kind}</Kind>
        </Group>
      </Stack>
    );
  return (
    <Stack gap={8} component="section" aria-label={t('pods')}>
      <div>
        <Title order={2}>{t('pods')}</Title>
        {taints.length > 0 && (
          <Text size="xs" c="dimmed">
            {t('podsHint')}
          </Text>
        )}
      </div>
      <MatrixGrid
        label={t('matrix')}
        rowCount={rows.length}
        columnCount={taints.length}
        rowHeaderWidth={340}
        columnWidth={300}
        headerHeight={taints.length > 0 ? 62 : 32}
        rowHeight={54}
        maxHeight={560}
        corner={<Kind>{t('podCount', { count: rows.length })}</Kind>}
        columnHeader={(index) => taints[index] && <TaintHeader taint={taints[index]} />}
        rowHeader={(index) => rowHeader(rows[index])}
        cell={(row, column) => rows[row]?.cells[column] && <PodCell cell={rows[row].cells[column]} />}
        selected={explained ? selected : null}
        onSelect={(position) => {
          const [pod, taint] = position ? [rows[position.row], taints[position.column]] : [];
          choose({ pod: pod && qualifiedName(pod), column: taint && formatTaint(taint) }, { replace: true });
        }}
        panel={explained && <PodPanel pod={explained} />}
      />
    </Stack>
  );
}

function PodCell({ cell }: { readonly cell: PodOnNode['cells'][number] }): ReactNode {
  const t = useTranslations('node');
  const words = useTranslations('verdict');
  const source = sourceOf(cell);
  if (!source) {
    const look = fitLooks[cell.taint.effect === 'PreferNoSchedule' ? 'discouraged' : 'blocked'];
    return <Status {...look}>{t('notTolerated')}</Status>;
  }
  // A chip that is too long loses its end, which is where the seconds would be.
  const { tolerationSeconds: seconds, ...untimed } = source.toleration;
  return (
    <div className={classes.cell}>
      <IconCheck size={14} role="img" aria-label={words('tolerated')} />
      <div>
        <TolerationChip toleration={untimed} />
        <Reach toleration={source.toleration} />
      </div>
      <div className={classes.source}>
        #{source.index + 1} <Origin origin={source.origin} />
        {seconds !== undefined && <b>{t('lasting', { seconds: String(seconds) })}</b>}
      </div>
    </div>
  );
}
