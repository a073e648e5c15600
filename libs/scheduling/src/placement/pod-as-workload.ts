import type { PodRecord, Workload } from '../model';

/** The pod as the scheduler sees it, so that it can be judged against whole node groups. */
export function podAsWorkload(owner: Workload, { name, spec, admitted }: PodRecord): Workload {
  const specSource = admitted ? 'pod' : 'template';
  const injected = admitted ? undefined : owner.injected;
  return { ...owner, kind: 'Pod', name, spec, specSource, controller: null, otherTemplates: 0, injected };
}
