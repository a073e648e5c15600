import type { Impact } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { LoadMore } from '../../kit/data-table';
import { isKeyOf } from '../../kit/is-key-of';
import { useDuration } from '../../verdict/use-duration';
import classes from './impact.module.css';
import { en } from './messages.en';
import { useFirst } from './use-first';

type Eviction = Impact['evictions'][number];

export function When({ eviction: { cause, afterSeconds } }: { readonly eviction: Eviction }): ReactNode {
  const t = useTranslations('planPreview');
  const duration = useDuration();
  if (isKeyOf(en.causes, cause)) return t(`causes.${cause}`);
  return afterSeconds === 0 ? t('atOnce') : t('after', { duration: duration(afterSeconds) });
}

interface PodListProps {
  readonly pods: readonly Eviction[];
  /** False for a preview of an earlier release, whose "replaced" rests on no simulation. */
  readonly simulated: boolean;
}

export function PodList({ pods, simulated }: PodListProps): ReactNode {
  const t = useTranslations('planPreview.fates');
  const first = useFirst(pods);
  const worded = (fate: string): string => (isKeyOf(en.fates, fate) ? t(fate) : fate);
  return (
    <>
      <ul className={classes.pods}>
        {first.items.map((eviction) => (
          <li key={eviction.pod}>
            <span>{eviction.pod}</span>
            <span>{eviction.node}</span>
            <span>
              <When eviction={eviction} />
            </span>
            <span>{worded(eviction.fate === 'replaced' && !simulated ? 'not-judged' : eviction.fate)}</span>
          </li>
        ))}
      </ul>
      <LoadMore pages={first} />
    </>
  );
}
