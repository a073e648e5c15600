import { IconTool } from '@tabler/icons-react';
import { createPlan, type PreparedPlan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useClusters } from '../api/use-clusters';
import { ActionButton } from '../kit/action-button';
import { useNavigate } from '../navigation/link';
import { links } from '../navigation/links';
import { taintEditAddress } from '../navigation/taint-handover';

/** Opens the same edit in an editor, where its address can carry all of it. */
function editorAddress({ reason, taints, tolerations }: PreparedPlan): (() => string) | null {
  if (taints.length + tolerations.length !== 1) return null;
  const [[onNodes], [onWorkload]] = [taints, tolerations];
  if (onNodes && !onNodes.overwrite) {
    const { clusters, nodes, specs } = onNodes;
    return () => taintEditAddress({ targets: [{ clusters, nodes }], specs, reason });
  }
  if (!onWorkload?.add || onWorkload.remove?.length || onWorkload.set) return null;
  return () => links.editTolerations(onWorkload.clusters[0] ?? '', onWorkload, onWorkload.add);
}

/** Saves a prepared plan, which changes no cluster, and opens it. A snapshot takes no plan, but has a preview. */
export function FixButton({ plan }: { readonly plan: PreparedPlan }): ReactNode {
  const t = useTranslations('findings');
  const navigate = useNavigate();
  const create = useAction(createPlan, { onSuccess: ({ id }) => navigate(links.plan(id)) });
  const targets = [...plan.taints, ...plan.tolerations].flatMap(({ clusters }) => clusters);
  const inSnapshot = useClusters().items.some(
    ({ name, status }) => status === 'snapshot' && targets.includes(name),
  );
  const preview = inSnapshot ? editorAddress(plan) : null;
  const count = plan.taints.flatMap(({ nodes }) => nodes).length;
  return (
    <ActionButton
      needs="edit"
      variant="default"
      size="xs"
      leftSection={<IconTool size={14} aria-hidden />}
      refusal={inSnapshot && !preview && t('snapshot')}
      loading={create.isPending}
      onClick={() => (preview ? navigate(preview()) : create.mutate({ body: plan }))}
    >
      {count > 1 ? t('reviewFixOf', { count }) : t('reviewFix')}
    </ActionButton>
  );
}
