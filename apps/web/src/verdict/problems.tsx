import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { Status, Tag } from '../kit/status';

const tones = { pending: 'bad', nowhere: 'bad', evicting: 'warn', untolerated: 'warn' } as const;
const isKnown = (problem: string): problem is keyof typeof tones => Object.hasOwn(tones, problem);

export function Problems({ problems }: { readonly problems: readonly string[] }): ReactNode {
  const t = useTranslations('verdict');
  return problems.map((problem) =>
    isKnown(problem) ? (
      <Status key={problem} tone={tones[problem]} pill title={t(`problemHints.${problem}`)}>
        {t(`problems.${problem}`)}
      </Status>
    ) : (
      <Tag key={problem}>{problem}</Tag>
    ),
  );
}
