import {
  IconCircleFilled,
  IconCircleHalf2,
  IconMinus,
  IconStopwatch,
  IconX,
  type Icon,
} from '@tabler/icons-react';
import type { Fit } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Status, Tag, type Tone } from '../kit/status';

export const fitLooks: Readonly<Record<Fit, { tone: Tone; icon: Icon }>> = {
  fits: { tone: 'good', icon: IconCircleFilled },
  discouraged: { tone: 'info', icon: IconCircleHalf2 },
  'evicted-later': { tone: 'warn', icon: IconStopwatch },
  blocked: { tone: 'bad', icon: IconX },
  'not-selected': { tone: 'neutral', icon: IconMinus },
};

export const isFit = (fit: string): fit is Fit => Object.hasOwn(fitLooks, fit);

export const isRuledOut = (fit: string): boolean => fit === 'blocked' || fit === 'not-selected';

export function FitStatus({ fit, pill }: { readonly fit: string; readonly pill?: boolean }): ReactNode {
  const t = useTranslations('verdict');
  if (!isFit(fit)) return <Tag>{fit}</Tag>;
  return (
    <Status {...fitLooks[fit]} pill={pill} title={t(`fitHints.${fit}`)}>
      {t(`fits.${fit}`)}
    </Status>
  );
}

export function FitLegend(): ReactNode {
  return Object.keys(fitLooks).map((fit) => <FitStatus key={fit} fit={fit} />);
}
