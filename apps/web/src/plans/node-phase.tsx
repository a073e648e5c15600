import { IconArrowBackUp, IconDoorExit, IconLock, IconTool, type Icon } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { isKeyOf } from '../kit/is-key-of';
import { Status, type Tone } from '../kit/status';
import { PlanStatus, toneOfStatus } from './plan-status';

const looks = {
  waiting: { tone: 'neutral' },
  emptying: { tone: 'info', icon: IconDoorExit },
  out: { tone: 'warn', icon: IconTool },
  returning: { tone: 'info', icon: IconArrowBackUp },
  done: { tone: 'good' },
  closed: { tone: 'warn', icon: IconLock },
  stuck: { tone: 'bad' },
} satisfies Record<string, { tone: Tone; icon?: Icon }>;

export const isHeld = ({ phase }: { readonly phase: string | null }): boolean =>
  phase === 'emptying' || phase === 'out' || phase === 'returning';

export const toneOfPhase = (phase: string): Tone =>
  isKeyOf(looks, phase) ? looks[phase].tone : toneOfStatus(phase);

/** Where a node is in a rolling plan, or else the status that its step ended with. */
export function NodePhase({ phase, pill }: { readonly phase: string; readonly pill?: boolean }): ReactNode {
  const t = useTranslations('plans.phases');
  if (!isKeyOf(looks, phase)) return <PlanStatus status={phase} pill={pill} />;
  return (
    <Status {...looks[phase]} pill={pill}>
      {t(phase)}
    </Status>
  );
}
