import { labelOf } from '../labels/match-labels';
import type { ControllerRecord, Injected, PodRecord } from '../model';
import { sameValue } from '../same-value';
import { sameTolerationIdentity } from '../taints/taint';
import { admissionDefaults, tolerationsAfterDefaults } from '../tolerations/additions';

/** Whether the pod is what this controller's present template becomes, as far as anything shows. */
export function isMadeFrom(controller: ControllerRecord, pod: PodRecord): boolean {
  const revision = controller.statefulSet?.revision;
  return (
    pod.admitted &&
    !pod.details?.edited &&
    controller.kind !== 'DaemonSet' &&
    (!revision || labelOf(pod.labels, 'controller-revision-hash') === revision)
  );
}

/** What a pod carries beyond the template that it was made from; undefined for nothing. */
export function injectedInto(controller: ControllerRecord, { spec }: PodRecord): Injected | undefined {
  const { template, kind, owner, statefulSet } = controller;
  // Where the template may have changed since, only what follows admission's own defaults is admission's.
  const sameTemplate =
    kind === 'Job' || (kind === 'ReplicaSet' && owner !== null) || Boolean(statefulSet?.revision);
  const expected = [...template.tolerations, ...admissionDefaults];
  const appended = tolerationsAfterDefaults(spec.tolerations);
  const anyPlace = sameTemplate || (kind === 'ReplicaSet' && appended.length === 0);
  const tolerations = (anyPlace ? spec.tolerations : appended).filter(
    (toleration) => !expected.some((other) => sameTolerationIdentity(other, toleration)),
  );
  const labels = Object.entries(spec.nodeSelector).filter(
    ([key]) => !Object.hasOwn(template.nodeSelector, key),
  );
  const requiredAffinity =
    sameTemplate && !sameValue(spec.requiredAffinity, template.requiredAffinity)
      ? spec.requiredAffinity
      : null;
  const schedulerName = template.constraints?.schedulerName ? undefined : spec.constraints?.schedulerName;
  if (tolerations.length + labels.length === 0 && !requiredAffinity && !schedulerName) return undefined;
  return {
    tolerations,
    nodeSelector: Object.fromEntries(labels),
    ...(requiredAffinity && { requiredAffinity }),
    ...(schedulerName && { schedulerName }),
  };
}
