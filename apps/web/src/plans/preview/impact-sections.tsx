import type { Impact } from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import { SimpleGrid } from '@mantine/core';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { isKeyOf } from '../../kit/is-key-of';
import { Panel } from '../../kit/page';
import { toneIcons, type Tone } from '../../kit/status';
import { useDuration } from '../../verdict/use-duration';
import classes from '../plans.module.css';
import { TwoLines } from '../two-lines';
import { en } from './messages.en';
import { Rows } from './rows';
import { budgetKind, SubjectLink } from './subject-link';

export interface Consequence extends Subject {
  readonly cluster: string;
  readonly tone: Tone;
  readonly text: string;
}

const nodesNamed = 3;

type Section = keyof typeof en.sections;

/** Worst first. */
function useConsequences(impact: Impact): Record<Section, Consequence[]> {
  const t = useTranslations('planPreview');
  const duration = useDuration();
  const ofBudgets = (budgets: Impact['budgets'], tone: Tone): Consequence[] =>
    budgets.map(({ stuck, ...one }) => ({ ...one, kind: budgetKind, tone, text: t('budget', one) }));
  const ofPods = (pods: Impact['rescued'], tone: Tone, text: 'onNode' | 'rescued'): Consequence[] =>
    pods.map(({ cluster, namespace, pod, node }) => ({
      cluster,
      kind: 'Pod',
      namespace,
      name: pod,
      tone,
      text: t(text, { node }),
    }));
  return {
    displaced: impact.displaced.map(({ nodes, ...one }) => ({
      ...one,
      tone: 'warn',
      text: t('displaced', {
        count: one.pods,
        nodes: nodes.slice(0, nodesNamed).join(', '),
        more: Math.max(0, nodes.length - nodesNamed),
      }),
    })),
    mayBeDescheduled: ofPods(impact.mayBeDescheduled, 'warn', 'onNode'),
    budgets: ofBudgets(impact.budgets, 'bad'),
    stranded: impact.stranded.map((one) => ({
      ...one,
      tone: 'bad',
      text: t('stranded', { count: one.nodesBefore }),
    })),
    loops: impact.loops.map((one) => ({
      ...one,
      tone: 'warn',
      text: t('loop', { ...one, duration: duration(one.afterSeconds) }),
    })),
    reEvicted: impact.reEvicted.map((one) => ({ ...one, tone: 'warn', text: t('reEvicted', one) })),
    daemonSets: impact.daemonSets.map((one) => ({ ...one, tone: 'warn', text: t('daemonSet', one) })),
    waitsOn: ofBudgets(
      impact.waitsOn.filter(({ stuck }) => !stuck),
      'info',
    ),
    gains: impact.gains.map((one) => ({ ...one, tone: 'info', text: t('gain', { count: one.nodes }) })),
    rescued: ofPods(impact.rescued, 'good', 'rescued'),
  };
}

interface ImpactSectionsProps {
  readonly impact: Impact;
  /** The button that fences all targets first, where that can still be chosen. */
  readonly fence?: ReactNode;
}

export function ImpactSections({ impact, fence }: ImpactSectionsProps): ReactNode {
  const t = useTranslations('planPreview');
  const consequences = useConsequences(impact);
  const sections = (Object.keys(consequences) as Section[]).filter((name) => consequences[name].length > 0);
  if (sections.length === 0) return null;
  return (
    <SimpleGrid cols={{ base: 1, md: Math.min(sections.length, 2) }}>
      {sections.map((name) => (
        <Panel
          key={name}
          flush
          title={t(`sections.${name}`)}
          description={isKeyOf(en.hints, name) && t(`hints.${name}`)}
          actions={name === 'reEvicted' && fence}
        >
          <Consequences items={consequences[name]} />
        </Panel>
      ))}
    </SimpleGrid>
  );
}

export function Consequences({ items }: { readonly items: readonly Consequence[] }): ReactNode {
  return (
    <Rows items={items} atFirst={5}>
      {({ cluster, tone, text, ...subject }) => {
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
      }}
    </Rows>
  );
}
