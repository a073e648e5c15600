import type { ClusterState, Subject, Toleration, Workload } from '../model';
import { isNoExecute } from '../placement/judge';
import { classOf } from '../placement/workload-classes';
import { subjectKey, subjectOf } from '../subject';
import { formatTaint, sameTolerationIdentity } from '../taints/taint';
import { tolerates } from '../tolerations/match';
import type { ClusterEdit, ClusterImpact } from './impact-model';

export interface BeyondTemplate {
  readonly workload: Subject;
  readonly toleration: Toleration;
}

/**
 * Replacements are judged by their template. These are the harmed workloads whose live pods tolerate some
 * taint of the cluster that their template does not. If a webhook adds that, new pods will get it too.
 */
export function tolerationsBeyondTemplate(
  state: ClusterState,
  edit: ClusterEdit,
  { evictions, stranded }: Pick<ClusterImpact, 'evictions' | 'stranded'>,
): BeyondTemplate[] {
  const harmed = new Map(
    [...evictions.map(({ workload }) => workload), ...stranded].map((one) => [subjectKey(one), one]),
  );
  if (harmed.size === 0) return [];
  const everyTaint = [...edit.nodes, ...state.nodes].flatMap(({ taints }) => taints);
  if (edit.strategy === 'drain')
    everyTaint.push(...everyTaint.filter(isNoExecute).map((taint) => ({ ...taint, effect: 'NoSchedule' })));
  const taints = [...new Map(everyTaint.map((taint) => [formatTaint(taint), taint])).values()];

  const extraOf = (workload: Workload): Toleration | undefined => {
    const known = classOf(state, workload).tolerations;
    const lists = new Set(
      state.podsOf(workload).flatMap((pod) => (pod.admitted ? [pod.spec.tolerations] : [])),
    );
    return [...lists]
      .flat()
      .find(
        (toleration) =>
          !known.some((other) => sameTolerationIdentity(other, toleration)) &&
          taints.some((taint) => tolerates(toleration, taint, state.settings)),
      );
  };
  return [...harmed.values()].flatMap((subject) => {
    const workload = state.workload(subject);
    const toleration = workload?.specSource === 'template' && workload.kind !== 'Pod' && extraOf(workload);
    return toleration ? [{ workload: subjectOf(workload), toleration }] : [];
  });
}
