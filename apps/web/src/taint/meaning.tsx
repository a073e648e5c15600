import { Text } from '@mantine/core';
import { knownTaint, taintEffects, type Taint } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../i18n/use-reason';

/** What a taint's effect does and, for a known key, who owns it. */
export function Meaning({ taint }: { readonly taint: Taint }): ReactNode {
  const t = useTranslations('nodes');
  const sentence = useReason();
  const known = knownTaint(taint);
  const effect = taintEffects.find((one) => one === taint.effect);
  return (
    <>
      <Text c="dimmed">
        {effect
          ? t(`effects.${effect}`)
          : sentence({ code: 'verdict_taint_effect_unknown', params: { taint: taint.key } })}
      </Text>
      {known && <Text>{t('setBy', { owner: sentence(known.owner), advice: sentence(known.advice) })}</Text>}
    </>
  );
}
