import type { PlanWarning } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { isKeyOf } from '../../kit/is-key-of';
import { Panel } from '../../kit/page';
import { toneIcons } from '../../kit/status';
import classes from '../plans.module.css';
import { TwoLines } from '../two-lines';
import { Rows } from './rows';

const tones = { error: 'bad', warning: 'warn', info: 'info' } as const;

export function WarningList({
  title,
  warnings,
}: {
  readonly title: string;
  readonly warnings: readonly PlanWarning[];
}): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Panel title={title} flush>
      <Rows items={warnings}>{(warning) => <Warning warning={warning} />}</Rows>
    </Panel>
  );
}

function Warning({ warning }: { readonly warning: PlanWarning }): ReactNode {
  const t = useTranslations('planPreview');
  const sentence = useReason();
  const { cluster, subject, count, taint, reason } = warning;
  const severity = isKeyOf(tones, warning.severity) ? warning.severity : 'warning';
  const Icon = toneIcons[tones[severity]];
  return (
    <div className={classes.note} data-tone={tones[severity]}>
      <Icon size={16} role="img" aria-label={t(`severities.${severity}`)} />
      <TwoLines
        below={[
          taint,
          cluster,
          subject &&
            [subject.name, count > 1 && t('andOthers', { count: count - 1 })].filter(Boolean).join(' '),
        ]
          .filter(Boolean)
          .join(' · ')}
      >
        {sentence(reason)}
      </TwoLines>
    </div>
  );
}
