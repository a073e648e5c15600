import type { Resources } from '../model';
import { maxResources, type Quantities, resourcesOf, sumResources } from './quantity';

interface RawResources {
  readonly requests?: Quantities | null;
  readonly limits?: Quantities | null;
}

interface RawContainer {
  readonly name?: string | null;
  readonly restartPolicy?: string | null;
  readonly resources?: RawResources | null;
}

interface RawContainerStatus {
  readonly name?: string | null;
  readonly allocatedResources?: Quantities | null;
  readonly resources?: RawResources | null;
}

export interface RawPodResources {
  readonly containers?: readonly RawContainer[] | null;
  readonly initContainers?: readonly RawContainer[] | null;
  readonly resources?: RawResources | null;
  readonly overhead?: Quantities | null;
}

export interface RawPodResourceStatus {
  readonly containerStatuses?: readonly RawContainerStatus[] | null;
  readonly initContainerStatuses?: readonly RawContainerStatus[] | null;
  readonly conditions?: readonly { readonly type?: string | null; readonly reason?: string | null }[] | null;
}

/** What the scheduler reserves for a pod. Give a live pod's status too, for a resize in progress. */
export function requestsOf(spec: RawPodResources, status?: RawPodResourceStatus | null): Resources {
  const [first, second] = spec.containers ?? [];
  // Most pods have nothing to add up, and a first sync comes here once for each.
  if (first && !second && !spec.initContainers?.length && !spec.resources && !spec.overhead)
    return resizedRequests(first, status);
  let sidecars: Resources = {};
  let peak: Resources = {};
  for (const container of spec.initContainers ?? []) {
    if (container.restartPolicy === 'Always') {
      sidecars = sumResources([sidecars, resizedRequests(container, status)]);
    } else {
      peak = maxResources([peak, sumResources([sidecars, desiredRequests(container)])]);
    }
  }
  const steady = sumResources([
    sidecars,
    ...(spec.containers ?? []).map((each) => resizedRequests(each, status)),
  ]);
  const limits = podLevel(spec.resources?.limits);
  // Only for CPU and memory does the containers' total come before the pod's own limit.
  const { cpu, memory, ...hugePages } = limits;
  const requests = {
    ...limits,
    ...maxResources([steady, peak]),
    ...hugePages,
    ...podLevel(spec.resources?.requests),
  };
  return spec.overhead ? sumResources([requests, resourcesOf(spec.overhead)]) : requests;
}

/** The API server copies a limit to a missing request when the pod is created. */
function desiredRequests({ resources }: RawContainer): Resources {
  return resourcesOf({ ...resources?.limits, ...resources?.requests });
}

function resizedRequests(
  container: RawContainer,
  status: RawPodResourceStatus | null | undefined,
): Resources {
  const isIt = ({ name }: RawContainerStatus): boolean => name === container.name;
  const actual = status?.containerStatuses?.find(isIt) ?? status?.initContainerStatuses?.find(isIt);
  if (!actual?.resources) return desiredRequests(container);
  const infeasible = status?.conditions?.some(
    ({ type, reason }) => type === 'PodResizePending' && reason === 'Infeasible',
  );
  return maxResources([
    infeasible ? {} : desiredRequests(container),
    resourcesOf(actual.resources.requests),
    resourcesOf(actual.allocatedResources),
  ]);
}

function podLevel(quantities: Quantities | null | undefined): Resources {
  return Object.fromEntries(
    Object.entries(resourcesOf(quantities)).filter(
      ([name]) => name === 'cpu' || name === 'memory' || name.startsWith('hugepages-'),
    ),
  );
}
