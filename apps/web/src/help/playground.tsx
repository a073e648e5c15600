import { Checkbox, NativeSelect, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { taintEffects } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ChangeEvent, ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';
import { TolerationChip } from '../kit/chips';
import { Facts, Panel } from '../kit/page';
import { Status } from '../kit/status';
import { verbatim } from '../kit/verbatim';
import { FitStatus } from '../verdict/fit';
import { useDuration } from '../verdict/use-duration';
import classes from './help.module.css';
import { judgeTrial, type Judgement, type Trial, type TrialField } from './trial';

interface PlaygroundProps {
  readonly trial: Trial;
  readonly onChange: (changes: Partial<Trial>) => void;
}

export function Playground({ trial, onChange }: PlaygroundProps): ReactNode {
  const t = useTranslations('help.playground');
  const sentence = useReason();
  const judgement = judgeTrial(trial);
  const field = (name: TrialField): object => ({
    label: t(name),
    value: trial[name],
    error: judgement.problems.has(name),
    ...verbatim,
    classNames: { input: classes.code },
    onChange: (event: ChangeEvent<HTMLInputElement>) => onChange({ [name]: event.currentTarget.value }),
  });
  return (
    <Panel title={t('title')} description={t('hint')}>
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
        <Stack gap="sm">
          <TextInput {...field('taint')} placeholder="key=value:Effect" />
          <fieldset className={classes.toleration}>
            <legend>{t('toleration')}</legend>
            <TextInput {...field('key')} placeholder={t('anyKey')} />
            <NativeSelect {...field('operator')} data={['Equal', 'Exists', 'Gt', 'Lt']} />
            <TextInput {...field('value')} />
            <NativeSelect
              {...field('effect')}
              data={[{ value: '', label: t('anyEffect') }, ...taintEffects]}
            />
            <TextInput {...field('seconds')} inputMode="numeric" placeholder={t('forever')} />
          </fieldset>
          <Checkbox
            label={t('comparisons')}
            checked={trial.comparisons}
            onChange={({ currentTarget }) => onChange({ comparisons: currentTarget.checked })}
          />
        </Stack>
        <div className={classes.outcome} role="status" aria-label={t('outcome')}>
          {judgement.outcome === null && <Status tone="warn">{t('refused')}</Status>}
          {[...judgement.problems].map(([name, problem]) => (
            <Text key={name}>{sentence(problem)}</Text>
          ))}
          <Consequences {...judgement} />
        </div>
      </SimpleGrid>
    </Panel>
  );
}

function Consequences({ toleration, outcome }: Judgement): ReactNode {
  const t = useTranslations('help.playground');
  const words = useTranslations('verdict');
  const sentence = useReason();
  const duration = useDuration();
  if (outcome === null) return null;
  const { mismatch, fit, evictedAfterSeconds: seconds } = outcome;
  const eviction = seconds ? words('evictedAfter', { delay: duration(seconds) }) : words('evictedAtOnce');
  return (
    <>
      <Status tone={mismatch ? 'bad' : 'good'}>{t(mismatch ? 'noMatch' : 'match')}</Status>
      {mismatch && <Text>{sentence(mismatch)}</Text>}
      <Facts
        facts={[
          [t('toleration'), <TolerationChip key="toleration" toleration={toleration} wrap />],
          [
            t('newPod'),
            <div key="fit">
              <FitStatus fit={fit} />
              <Text c="dimmed">{words(`fitHints.${fit}`)}</Text>
            </div>,
          ],
          [t('runningPod'), seconds === null ? t('stays') : eviction],
        ]}
      />
    </>
  );
}
