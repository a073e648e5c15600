import type { KubeWriter, WriteResult } from '@taintdeck/kube';
import type { EditableFields, Target } from '@taintdeck/planning';

/** A guarded write of the facets given: it goes through only if the target still has them as it was read. */
export function patch(
  writer: KubeWriter,
  target: Target,
  { taints, cordon, tolerations = [] }: EditableFields,
  options: { readonly dryRun?: boolean } = {},
): Promise<WriteResult<Target>> {
  return target.kind === 'Node'
    ? writer.patchNode(target, { taints, unschedulable: cordon }, options)
    : writer.patchTolerations(target, tolerations, options);
}
