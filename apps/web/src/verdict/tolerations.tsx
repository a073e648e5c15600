import { Text } from '@mantine/core';
import type { SourcedToleration, TaintMatch } from '@taintdeck/contract';
import { IconCheck } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { TaintChip, TolerationChip } from '../kit/chips';
import { Line } from './line';
import classes from './verdict.module.css';

const origins = ['declared', 'daemonset-controller', 'admission', 'runtime-class'] as const;

/** Who put a toleration in the pod. One that its author did not write stands out. */
export function Origin({ origin }: { readonly origin: string }): ReactNode {
  const t = useTranslations('verdict.origins');
  const known = origins.find((one) => one === origin);
  return (
    <span className={classes.origin} data-injected={origin !== 'declared'}>
      {known ? t(known) : origin}
    </span>
  );
}

/** `op=Exists` looks like nothing and matches everything, so a missing key is put in words. */
export function Reach({ toleration }: Pick<SourcedToleration, 'toleration'>): ReactNode {
  const t = useTranslations('verdict');
  const { key, effect, operator } = toleration;
  if (key || operator !== 'Exists') return null;
  return (
    <Text component="span" size="xs" fw={500}>
      {effect ? t('anyKey') : t('anyTaint')}
    </Text>
  );
}

export function Sourced({ toleration, origin, index }: SourcedToleration): ReactNode {
  return (
    <span className={classes.sourced}>
      <span className={classes.place}>#{index + 1}</span>
      <TolerationChip toleration={toleration} wrap />
      <Reach toleration={toleration} />
      <Origin origin={origin} />
    </span>
  );
}

export function MatchLine({ match }: { readonly match: TaintMatch }): ReactNode {
  const t = useTranslations('verdict');
  const { taint, ...sourced } = match;
  return (
    <Line tone="good" icon={IconCheck} word={t('tolerated')}>
      <TaintChip taint={taint} wrap linked />
      <Sourced {...sourced} />
    </Line>
  );
}
