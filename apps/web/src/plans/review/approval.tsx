import { Group, Text, Textarea } from '@mantine/core';
import { approvePlan, breakGlass, rejectPlan, type Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { useActorLabel } from '../../i18n/use-actor-label';
import { useReason } from '../../i18n/use-reason';
import { ConfirmDialog } from '../../kit/dialog';
import { isKeyOf } from '../../kit/is-key-of';
import { Notice } from '../../kit/notice';
import { Time } from '../../kit/time';
import { HarmSummary } from '../harm-summary';
import { PlanButton } from '../plan-button';
import { PlanGist } from './plan-gist';

const decisions = ['approve', 'reject', 'break-glass'] as const;
type Decision = (typeof decisions)[number];

const tones = { approved: 'good', rejected: 'warn', 'break-glass': 'bad' } as const;

export function Approval({ plan }: { readonly plan: Plan }): ReactNode {
  const t = useTranslations('planReview');
  const actorLabel = useActorLabel();
  const sentence = useReason();
  const [deciding, setDeciding] = useState<Decision | null>(null);
  const { approval, approvalReasons, state } = plan;
  if (approval && isKeyOf(tones, approval.decision)) {
    const title = t.rich(`decided.${approval.decision}`, {
      name: actorLabel(approval.by),
      time: () => <Time at={approval.at} />,
    });
    return (
      <Notice tone={tones[approval.decision]} title={title}>
        {approval.comment}
      </Notice>
    );
  }
  if (state !== 'awaiting_approval') return null;
  const needsApprover = approvalReasons.some(({ code }) => code === 'approval_rule_met');
  return (
    <Notice tone="warn" title={t(needsApprover ? 'needsApproval' : 'needsPerson')}>
      {approvalReasons.map(sentence).join(' ')}
      <Group gap="xs" mt="xs">
        {decisions.map((name) => (
          <PlanButton
            key={name}
            plan={plan}
            name={name}
            variant={name === 'approve' ? 'filled' : 'default'}
            onClick={() => setDeciding(name)}
          />
        ))}
      </Group>
      {deciding && <DecisionDialog plan={plan} decision={deciding} onClose={() => setDeciding(null)} />}
    </Notice>
  );
}

function DecisionDialog({
  plan,
  decision,
  onClose,
}: {
  readonly plan: Plan;
  readonly decision: Decision;
  readonly onClose: () => void;
}): ReactNode {
  const t = useTranslations('planReview');
  const [text, setText] = useState('');
  // As it was when the dialog opened: the plan is live, and can change just before the click.
  const [updatedAt] = useState(plan.updatedAt);
  const options = { inlineError: true, onSuccess: onClose };
  const actions = {
    approve: useAction(approvePlan, options),
    reject: useAction(rejectPlan, options),
    'break-glass': useAction(breakGlass, options),
  };
  const params = { id: plan.id };
  const emergency = decision === 'break-glass';
  const decide = (): void => {
    if (emergency) actions[decision].mutate({ params, body: { reason: text, updatedAt } });
    else actions[decision].mutate({ params, body: { comment: text.trim() || undefined, updatedAt } });
  };
  return (
    <ConfirmDialog
      opened
      danger={decision !== 'approve'}
      title={t(`decisions.${decision}.title`)}
      confirmLabel={t(`actions.${decision}`)}
      action={actions[decision]}
      onConfirm={decide}
      onClose={onClose}
    >
      <PlanGist plan={plan} />
      <HarmSummary impact={plan.impact} />
      <Text>{t(`decisions.${decision}.text`)}</Text>
      <Textarea
        required={emergency}
        maxLength={2000}
        label={t(emergency ? 'reason' : 'comment')}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
    </ConfirmDialog>
  );
}
