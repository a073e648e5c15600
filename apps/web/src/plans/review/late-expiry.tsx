import { Button } from '@mantine/core';
import type { Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Notice } from '../../kit/notice';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';

/** Shown on the plan that should have been undone, and on the expiry that should have undone it. */
export function LateExpiry({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planReview');
  const sentence = useReason();
  const { expiryProblem, expiry, origin, sourcePlanId } = plan;
  if (!expiryProblem) return null;
  const isExpiry = origin === 'expiry';
  const otherId = isExpiry ? sourcePlanId : expiry?.planId;
  return (
    <Notice
      tone="bad"
      title={t(expiryProblem.code === 'expiry_overdue' ? 'expiryOverdue' : 'expiryNeedsPerson')}
      action={
        otherId && (
          <Button component={Link} href={links.plan(otherId)} size="compact-xs" variant="default">
            {t(isExpiry ? 'openExpired' : 'openExpiry')}
          </Button>
        )
      }
    >
      {sentence(expiryProblem)}
    </Notice>
  );
}
