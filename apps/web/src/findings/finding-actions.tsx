import { Button, Group } from '@mantine/core';
import { unmuteFinding, type Finding } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { ActionButton } from '../kit/action-button';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { FixButton } from './fix-button';
import { MuteDialog } from './mute-dialog';

export function FindingActions({ finding }: { readonly finding: Finding }): ReactNode {
  const { id, plan, poolRule, mute } = finding;
  const t = useTranslations('findings');
  const [muting, setMuting] = useState(false);
  const unmute = useAction(unmuteFinding, { done: t('unmutedDone') });
  return (
    <Group gap={6}>
      {plan && !mute && <FixButton plan={plan} />}
      {poolRule !== null && (
        <Button variant="default" size="xs" component={Link} href={links.rules({ rule: poolRule })}>
          {t('showRule')}
        </Button>
      )}
      <ActionButton
        needs="edit"
        variant="default"
        size="xs"
        loading={unmute.isPending}
        onClick={() => (mute ? unmute.mutate({ params: { id } }) : setMuting(true))}
      >
        {t(mute ? 'unmute' : 'mute')}
      </ActionButton>
      {muting && <MuteDialog finding={finding} onClose={() => setMuting(false)} />}
    </Group>
  );
}
