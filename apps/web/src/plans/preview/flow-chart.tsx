import { useDisclosure } from '@mantine/hooks';
import { IconHelpCircle } from '@tabler/icons-react';
import { endOfFlow, poolName, type Impact, type PodFlow } from '@taintdeck/contract';
import { reason } from '@taintdeck/scheduling';
import { useFormatter, useLocale, useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { DataTable, type Column } from '../../kit/data-table';
import { Panel } from '../../kit/page';
import { toneIcons, type Tone } from '../../kit/status';
import classes from './drawings.module.css';
import { labelHeight, layOutFlows, type Place, type Stop } from './flow-layout';
import { FoldButton } from './fold-button';
import { useFirst } from './use-first';

const tones: Readonly<Record<string, Tone>> = { gone: 'bad', pending: 'bad', removed: 'neutral' };

const toneOf = (place: Place): Tone => (place.type === 'end' ? (tones[place.outcome] ?? 'warn') : 'good');

interface FlowProps {
  readonly impact: Impact;
  readonly flows: readonly PodFlow[];
}

/** From pool to pool, with the pods that end nowhere. The same figures can be had as a table. */
export function FlowChart({ impact }: { readonly impact: Impact }): ReactNode {
  const t = useTranslations('planPreview.flows');
  const sentence = useReason();
  const [asTable, { toggle }] = useDisclosure();
  const { flows, hidden } = impact;
  if (!flows?.length) return null;
  const count = flows.reduce((sum, { pods }) => sum + pods, 0);
  return (
    <Panel
      flush
      title={sentence(reason('section_flows'))}
      description={t('hint', { count, hidden: hidden.evictions })}
      actions={
        <FoldButton open={asTable} onClick={toggle}>
          {t('table')}
        </FoldButton>
      }
    >
      <Ribbons impact={impact} flows={flows} />
      {asTable && <FlowTable impact={impact} flows={flows} />}
    </Panel>
  );
}

function Ribbons({ impact, flows }: FlowProps): ReactNode {
  const t = useTranslations('planPreview.flows');
  const sentence = useReason();
  const locale = useLocale();
  const [pointed, setPointed] = useState<string | null>(null);
  const { sources, targets, ribbons, height } = layOutFlows(flows);
  const spansClusters = flows.some(({ cluster }) => cluster !== flows[0]?.cluster);
  const nameOf = (place: Place): string => {
    if (place.type === 'end') return sentence(endOfFlow(place.outcome, impact));
    return place.type === 'pool' ? poolName(place.pool, locale) : t('others', { count: place.pools });
  };
  const labels = (side: 'from' | 'to', stops: readonly Stop[]): ReactNode => (
    <ul className={classes.stops} data-side={side} aria-label={t(side)}>
      {stops.map(({ key, place, pods, top, height: band }) => {
        const tone = side === 'to' ? toneOf(place) : 'neutral';
        const Icon = tone === 'warn' ? IconHelpCircle : toneIcons[tone];
        const inCluster = spansClusters && place.type === 'pool';
        const below = inCluster ? place.cluster : t('pods', { count: pods });
        return (
          <li
            key={key}
            data-tone={tone}
            title={`${nameOf(place)} · ${below}`}
            style={{ top: top + (band - labelHeight) / 2, height: labelHeight }}
            onPointerEnter={() => setPointed(side + key)}
            onPointerLeave={() => setPointed(null)}
          >
            <b>
              {side === 'to' && <Icon size={14} aria-hidden />}
              <span>{nameOf(place)}</span>
              {inCluster && ` ×${pods.toLocaleString(locale)}`}
            </b>{' '}
            <small>{below}</small>
          </li>
        );
      })}
    </ul>
  );
  return (
    <div className={classes.flows} style={{ height }}>
      {labels('from', sources)}
      <svg height={height} viewBox={`0 0 100 ${height}`} preserveAspectRatio="none" aria-hidden>
        {ribbons.map(({ from, to, pods, left, right, height: thick }) => (
          <path
            key={from.key + to.key}
            data-tone={toneOf(to.place)}
            data-faint={pointed !== null && pointed !== `from${from.key}` && pointed !== `to${to.key}`}
            d={`M0 ${left}C50 ${left} 50 ${right} 100 ${right}v${thick}C50 ${right + thick} 50 ${left + thick} 0 ${left + thick}z`}
          >
            <title>{`${nameOf(from.place)} → ${nameOf(to.place)} · ${t('pods', { count: pods })}`}</title>
          </path>
        ))}
        {sources.map(({ key, top, height: band }) => (
          <line key={key} data-tone="neutral" x1={0} x2={0} y1={top} y2={top + band} />
        ))}
        {targets.map(({ key, place, top, height: band }) => (
          <line key={key} data-tone={toneOf(place)} x1={100} x2={100} y1={top} y2={top + band} />
        ))}
      </svg>
      {labels('to', targets)}
    </div>
  );
}

function FlowTable({ impact, flows }: FlowProps): ReactNode {
  const t = useTranslations('planPreview.flows');
  const sentence = useReason();
  const format = useFormatter();
  const locale = useLocale();
  const first = useFirst(flows, 20);
  const columns: Column<PodFlow>[] = [
    { id: 'from', header: t('from'), cell: ({ cluster, from }) => `${poolName(from, locale)} · ${cluster}` },
    {
      id: 'to',
      header: t('to'),
      cell: ({ outcome, to }) =>
        outcome === 'moved' ? poolName(to, locale) : sentence(endOfFlow(outcome, impact)),
    },
    { id: 'pods', header: t('count'), cell: ({ pods }) => format.number(pods) },
  ];
  return (
    <div className={classes.table}>
      <DataTable
        label={sentence(reason('section_flows'))}
        columns={columns}
        rows={first.items}
        rowKey={(flow) => JSON.stringify(flow)}
        pages={first}
      />
    </div>
  );
}
