import { Text, VisuallyHidden } from '@mantine/core';
import { IconHelpCircle } from '@tabler/icons-react';
import type { Loss } from '@taintdeck/contract';
import { useFormatter, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { qualifiedName } from '../kit/qualified-name';
import { Status, toneIcons } from '../kit/status';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import classes from './what-if.module.css';

const tones = { lasting: 'bad', brief: 'warn' } as const;

export const lossAddress = (cluster: string, { type, name }: Loss): string =>
  links.whatIf({ in: cluster, [type]: name });

export function OutageCount({
  loss,
  of,
}: {
  readonly loss: Loss;
  readonly of: keyof typeof tones;
}): ReactNode {
  const t = useTranslations('whatIf');
  const format = useFormatter();
  const count = loss.counts[of];
  if (count > 0)
    return <Status tone={tones[of]}>{loss.complete ? format.number(count) : t('atLeast', { count })}</Status>;
  if (loss.complete) return <Text c="dimmed">{t('none')}</Text>;
  return (
    <Status tone="neutral" icon={IconHelpCircle}>
      {t('unknown')}
    </Status>
  );
}

export function DownWorkloads({
  cluster,
  loss,
}: {
  readonly cluster: string;
  readonly loss: Loss;
}): ReactNode {
  const t = useTranslations('whatIf');
  const { outages, omitted, complete } = loss;
  const hidden = loss.hidden.lasting + loss.hidden.brief;
  if (outages.length + omitted + hidden === 0)
    return complete && <Status tone="good">{t('allStayUp')}</Status>;
  return (
    <ul className={classes.names}>
      {outages.map((outage) => {
        const end = outage.lasting ? 'lasting' : 'brief';
        const Icon = toneIcons[tones[end]];
        return (
          <li key={`${outage.kind} ${qualifiedName(outage)}`} data-tone={tones[end]}>
            <Icon size={14} aria-hidden />
            <Link href={links.workload(cluster, outage)} title={`${outage.kind} · ${t(`ends.${end}`)}`}>
              {qualifiedName(outage)}
            </Link>
            <VisuallyHidden>{t(`ends.${end}`)}</VisuallyHidden>
          </li>
        );
      })}
      {omitted > 0 && (
        <li>
          <Link href={lossAddress(cluster, loss)}>{t('more', { count: omitted })}</Link>
        </li>
      )}
      {hidden > 0 && (
        <Text component="li" c="dimmed">
          {t('hidden', { count: hidden })}
        </Text>
      )}
    </ul>
  );
}
