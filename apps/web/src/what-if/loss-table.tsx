import { Text } from '@mantine/core';
import { IconPlugConnectedX } from '@tabler/icons-react';
import type { Loss } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { DataTable, type Column } from '../kit/data-table';
import { isKeyOf } from '../kit/is-key-of';
import { Notice } from '../kit/notice';
import { QueryBoundary } from '../kit/query-boundary';
import { EmptyState } from '../kit/states';
import { Tag, type Tone } from '../kit/status';
import { Time } from '../kit/time';
import { Link } from '../navigation/link';
import { Lead } from '../plans/preview/impact-lead';
import { DownWorkloads, lossAddress, OutageCount } from './loss-cells';
import { en } from './messages.en';
import { Simulating } from './simulating';
import { useLosses } from './use-losses';
import classes from './what-if.module.css';

export function LossTable({ cluster }: { readonly cluster: string }): ReactNode {
  const t = useTranslations('whatIf');
  const sentence = useReason();
  const columns = useColumns(cluster);
  const losses = useLosses(cluster);
  if (!losses.data && !losses.error) return <Simulating />;
  const doubts = [...new Set(losses.items.flatMap(({ unknown }) => unknown.map(sentence)))];
  return (
    <QueryBoundary
      query={losses}
      empty={
        <EmptyState icon={IconPlugConnectedX} title={t('nothingToLose')}>
          {t('nothingToLoseDetail')}
        </EmptyState>
      }
    >
      {({ items, simulatedAt }) => (
        <>
          <Answer losses={items} />
          {doubts.length > 0 && (
            <Notice tone="warn" title={t('incomplete')}>
              {doubts.map((doubt) => (
                <div key={doubt}>{doubt}</div>
              ))}
            </Notice>
          )}
          <DataTable
            stacked={false}
            label={t('table')}
            columns={columns}
            rows={items}
            rowKey={({ type, name }) => `${type} ${name}`}
          />
          <Text component="div" size="xs" c="dimmed">
            {!items.some(({ type }) => type === 'zone') && <div>{t('noZones')}</div>}
            <div>{t('legend')}</div>
            <div>{t.rich('simulated', { time: () => <Time at={simulatedAt} /> })}</div>
          </Text>
        </>
      )}
    </QueryBoundary>
  );
}

function Answer({ losses }: { readonly losses: readonly Loss[] }): ReactNode {
  const t = useTranslations('whatIf');
  const [worst] = losses;
  if (!worst) return null;
  const { type, name, counts } = worst;
  const complete = losses.every((loss) => loss.complete);
  const values = {
    ...counts,
    lost: isKeyOf(en.named, type) ? t(`named.${type}`, { name }) : name,
    complete: String(complete),
  };
  const answers: [holds: boolean, Tone, keyof typeof en.answer][] = [
    [counts.lasting > 0, 'bad', 'lasting'],
    [counts.brief > 0, 'warn', 'brief'],
    [!complete, 'warn', 'unknown'],
  ];
  const [, tone, answer] = answers.find(([holds]) => holds) ?? ([true, 'good', 'none'] as const);
  return <Lead tone={tone} text={t(`answer.${answer}`, values)} />;
}

function useColumns(cluster: string): Column<Loss>[] {
  const t = useTranslations('whatIf');
  const format = useFormatter();
  const count = (id: 'lasting' | 'brief'): Column<Loss> => ({
    id,
    header: t(`columns.${id}`),
    width: 110,
    sortBy: ({ counts }) => -counts[id],
    cell: (loss) => <OutageCount loss={loss} of={id} />,
  });
  return [
    {
      id: 'loss',
      header: t('columns.loss'),
      width: 240,
      sortBy: ({ type, name }) => `${type} ${name}`,
      cell: (loss) => (
        <div className={classes.lost}>
          <Tag>{isKeyOf(en.types, loss.type) ? t(`types.${loss.type}`) : loss.type}</Tag>
          <Link href={lossAddress(cluster, loss)}>{loss.name}</Link>
        </div>
      ),
    },
    {
      id: 'nodes',
      header: t('columns.nodes'),
      width: 70,
      align: 'right',
      secondary: true,
      sortBy: ({ nodeCount }) => -nodeCount,
      cell: ({ nodeCount }) => format.number(nodeCount),
    },
    count('lasting'),
    count('brief'),
    {
      id: 'workloads',
      header: t('columns.workloads'),
      secondary: true,
      cell: (loss) => <DownWorkloads cluster={cluster} loss={loss} />,
    },
  ];
}
