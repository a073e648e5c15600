import { IconTool } from '@tabler/icons-react';
import { createPlan, type PreparedPlan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useClusters } from '../api/use-clusters';
import { ActionButton } from '../kit/action-button';
import { useNavigate } from '../navigation/link';
import { links } from '../navigation/links';

/** Saves a prepared plan, which changes no cluster, and opens it. */
export function FixButton({ plan }: { readonly plan: PreparedPlan }): ReactNode {
  const t = useTranslations('findings');
  const navigate = useNavigate();
  const create = useAction(createPlan, { onSuccess: ({ id }) => navigate(links.plan(id)) });
  const targets = [...plan.taints, ...plan.tolerations].flatMap(({ clusters }) => clusters);
  const inSnapshot = useClusters().items.some(
    ({ name, status }) => status === 'snapshot' && targets.includes(name),
  );
  const count = plan.taints.flatMap(({ nodes }) => nodes).length;
  return (
    <ActionButton
      needs="edit"
      variant="default"
      size="xs"
      leftSection={<IconTool size={14} aria-hidden />}
      refusal={inSnapshot && t('snapshot')}
      loading={create.isPending}
      onClick={() => create.mutate({ body: plan })}
    >
      {count > 1 ? t('reviewFixOf', { count }) : t('reviewFix')}
    </ActionButton>
  );
}
