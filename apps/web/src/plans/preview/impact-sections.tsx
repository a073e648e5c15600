import { SimpleGrid, Text } from '@mantine/core';
import type { Impact } from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Panel } from '../../kit/page';
import { toneIcons, type Tone } from '../../kit/status';
import { Time } from '../../kit/time';
import classes from '../plans.module.css';
import { TwoLines } from '../two-lines';
import { FlowChart } from './flow-chart';
import { PoolRoomList } from './pool-room-list';
import { Rows } from './rows';
import { SubjectLink } from './subject-link';
import { useStory } from './use-story';

export interface Consequence extends Subject {
  readonly cluster: string;
  readonly tone: Tone;
  readonly text: string;
}

interface ImpactSectionsProps {
  readonly impact: Impact;
  /** The button that fences all targets first, where that can still be chosen. */
  readonly fence?: ReactNode;
}

/** What follows the workloads: the drawings, and then each other kind of consequence. */
export function ImpactSections({ impact, fence }: ImpactSectionsProps): ReactNode {
  const t = useTranslations('planPreview');
  const sentence = useReason();
  const { sections } = useStory(impact);
  const { observedAt } = impact;
  return (
    <>
      <FlowChart impact={impact} />
      <PoolRoomList impact={impact} />
      {sections.length > 0 && (
        <SimpleGrid cols={{ base: 1, md: Math.min(sections.length, 2) }}>
          {sections.map(({ name, title, hint, tone, entries }) => (
            <Panel
              key={name}
              flush
              title={sentence(title)}
              description={hint && sentence(hint)}
              actions={name === 'section_re_evicted' && fence}
            >
              <Rows items={entries} atFirst={5}>
                {(entry) => <ConsequenceRow {...entry} tone={tone} text={sentence(entry.text)} />}
              </Rows>
            </Panel>
          ))}
        </SimpleGrid>
      )}
      {observedAt !== null && (
        <Text size="xs" c="dimmed">
          {t.rich('observed', { time: () => <Time at={observedAt} /> })}
        </Text>
      )}
    </>
  );
}

export function Consequences({ items }: { readonly items: readonly Consequence[] }): ReactNode {
  return (
    <Rows items={items} atFirst={5}>
      {(item) => <ConsequenceRow {...item} />}
    </Rows>
  );
}

function ConsequenceRow({ cluster, tone, text, ...subject }: Consequence): ReactNode {
  const Icon = toneIcons[tone];
  return (
    <div className={classes.note} data-tone={tone}>
      <Icon size={16} aria-hidden />
      <TwoLines below={`${subject.kind} · ${cluster}`}>
        <div className={classes.consequence}>
          <SubjectLink cluster={cluster} subject={subject} /> <span>{text}</span>
        </div>
      </TwoLines>
    </div>
  );
}
