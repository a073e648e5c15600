import type { ImpactStory, Story } from '@taintdeck/contract';
import { reason } from '@taintdeck/scheduling';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { LoadMore } from '../../kit/data-table';
import classes from './impact.module.css';
import { useFirst } from './use-first';

export function PodList({
  story,
  wordsOf,
}: { readonly story: Story } & Pick<ImpactStory, 'wordsOf'>): ReactNode {
  const sentence = useReason();
  const first = useFirst(story.pods);
  const unlisted = story.evicted - story.pods.length;
  return (
    <>
      <ul className={classes.pods}>
        {first.items.map((eviction) => {
          const { when, fate } = wordsOf(eviction);
          return (
            <li key={eviction.pod}>
              <span>{eviction.pod}</span>
              <span>{eviction.node}</span>
              <span>{sentence(when)}</span>
              <span>{sentence(fate)}</span>
            </li>
          );
        })}
        {unlisted > 0 && !first.hasMore && <li>{sentence(reason('story_unlisted', { count: unlisted }))}</li>}
      </ul>
      <LoadMore pages={first} />
    </>
  );
}
