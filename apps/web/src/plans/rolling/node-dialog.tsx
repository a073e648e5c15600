import { Button, Group, Stack, Text } from '@mantine/core';
import { skipNode, type Plan, type PlanStep } from '@taintdeck/contract';
import { subjectKey } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { useReason } from '../../i18n/use-reason';
import { Dialog } from '../../kit/dialog';
import { ErrorNotice, Notice } from '../../kit/notice';
import { qualifiedName } from '../../kit/qualified-name';
import { Time } from '../../kit/time';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';
import { NodePhase } from '../node-phase';
import { PlanButton } from '../plan-button';
import { isPausedAt, shownPhase } from './batches';
import { NodeWaits } from './node-waits';
import { ReleaseButton } from './release-button';

interface NodeDialogProps {
  readonly plan: Plan;
  readonly step: PlanStep;
  readonly onClose: () => void;
}

/** All about one node of a run. It is also where a skip is confirmed. */
export function NodeDialog({ plan, step, onClose }: NodeDialogProps): ReactNode {
  const t = useTranslations('planRun.node');
  const batch = useTranslations('planRun.batches')('number', { number: step.wave + 1 });
  const sentence = useReason();
  const skip = useAction(skipNode, { inlineError: true, onSuccess: onClose });
  const { cluster, phase, maintenance } = step;
  const node = step.subject.name;
  const canSkip = plan.run !== null && phase !== 'done';
  const outages = (plan.rehearsal?.unavoidable ?? []).filter(
    (one) => canSkip && one.cluster === cluster && one.node === node,
  );
  const resumes = isPausedAt(step, plan.run) ? 'yes' : 'no';
  return (
    <Dialog opened title={node} onClose={onClose}>
      <Stack gap="sm">
        <Group gap="2px 10px" c="dimmed">
          <NodePhase phase={shownPhase(step, plan.run)} pill />
          {maintenance?.since && <Time at={maintenance.since} />}
          <span>{[batch, maintenance?.zone, cluster].filter(Boolean).join(' · ')}</span>
        </Group>
        <NodeWaits step={step} />
        {outages.map((one) => (
          <Notice key={subjectKey(one)} tone="warn" title={qualifiedName(one)}>
            {sentence(one.reason)}
          </Notice>
        ))}
        {canSkip && <Text c="dimmed">{t('skipHint', { phase: phase ?? '', resumes })}</Text>}
        <ErrorNotice error={skip.error} />
        <Group gap="xs" justify="flex-end">
          <Button variant="subtle" mr="auto" component={Link} href={links.node(cluster, node)}>
            {t('open')}
          </Button>
          {canSkip && (
            <PlanButton
              plan={plan}
              name="skip"
              loading={skip.isPending}
              onClick={() => skip.mutate({ params: { id: plan.id }, body: { cluster, node } })}
            >
              {t('skipThis')}
            </PlanButton>
          )}
          <ReleaseButton plan={plan} step={step} />
        </Group>
      </Stack>
    </Dialog>
  );
}
