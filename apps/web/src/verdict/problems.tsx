import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { isKeyOf } from '../kit/is-key-of';
import { Status, Tag } from '../kit/status';

const tones = { pending: 'bad', nowhere: 'bad', evicting: 'warn', untolerated: 'warn' } as const;

export function Problems({ problems }: { readonly problems: readonly string[] }): ReactNode {
  const t = useTranslations('verdict');
  return problems.map((problem) =>
    isKeyOf(tones, problem) ? (
      <Status key={problem} tone={tones[problem]} pill title={t(`problemHints.${problem}`)}>
        {t(`problems.${problem}`)}
      </Status>
    ) : (
      <Tag key={problem}>{problem}</Tag>
    ),
  );
}
