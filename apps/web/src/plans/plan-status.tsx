import {
  IconArrowBackUp,
  IconCircleMinus,
  IconClock,
  IconClockExclamation,
  IconEqual,
  IconGitCompare,
  IconPlayerPause,
  IconPlayerSkipForward,
  IconProgress,
  IconUserCheck,
  type Icon,
} from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { isKeyOf } from '../kit/is-key-of';
import { Status, type Tone } from '../kit/status';
import type { en } from './messages.en';

const looks: Record<keyof typeof en.statuses, { tone: Tone; icon?: Icon }> = {
  planned: { tone: 'neutral' },
  awaiting_approval: { tone: 'warn', icon: IconUserCheck },
  scheduled: { tone: 'info', icon: IconClock },
  applying: { tone: 'info', icon: IconProgress },
  paused: { tone: 'warn', icon: IconPlayerPause },
  applied: { tone: 'good' },
  partly_applied: { tone: 'warn' },
  failed: { tone: 'bad' },
  stale: { tone: 'warn', icon: IconClockExclamation },
  cancelled: { tone: 'neutral', icon: IconCircleMinus },
  blocked: { tone: 'bad' },
  expired: { tone: 'neutral', icon: IconClockExclamation },
  start_passed: { tone: 'warn', icon: IconClockExclamation },
  reverted: { tone: 'neutral', icon: IconArrowBackUp },
  partly_reverted: { tone: 'warn', icon: IconArrowBackUp },
  pending: { tone: 'neutral' },
  unchanged: { tone: 'neutral', icon: IconEqual },
  conflict: { tone: 'warn', icon: IconGitCompare },
  skipped: { tone: 'neutral', icon: IconPlayerSkipForward },
};

export const toneOfStatus = (status: string): Tone =>
  isKeyOf(looks, status) ? looks[status].tone : 'neutral';

/** Of a plan, or of one of its steps. */
export function PlanStatus({
  status,
  pill,
}: {
  readonly status: string;
  readonly pill?: boolean;
}): ReactNode {
  const t = useTranslations('plans.statuses');
  if (!isKeyOf(looks, status))
    return (
      <Status tone="neutral" pill={pill}>
        {status}
      </Status>
    );
  return (
    <Status {...looks[status]} pill={pill}>
      {t(status)}
    </Status>
  );
}
