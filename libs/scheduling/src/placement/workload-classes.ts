import { isBestEffort, isExtendedResource } from '../admission/plugins';
import { kept } from '../kept';
import type { Admission, RuntimeClassRecord, Workload } from '../model';
import type { Rules } from './admit';
import { isDaemonSet, isQueued, type Profile, profileOfWorkload, schedulerOf } from './profile';

/** Specs that have left the cluster are forgotten once this many have been seen. */
const mostClasses = 30_000;

/** Workloads that differ in nothing that placement reads share one profile, and with it every cached result. */
class WorkloadClasses {
  private readonly byWorkload = new WeakMap<Workload, Profile>();
  private readonly byKey = new Map<string, Profile>();

  constructor(private readonly rules: Rules) {}

  profileOf(workload: Workload): Profile {
    let profile = this.byWorkload.get(workload);
    if (profile) return profile;
    const key = classKey(this.rules, workload);
    profile = this.byKey.get(key) ?? profileOfWorkload(this.rules, workload);
    if (this.byKey.size >= mostClasses) this.byKey.clear();
    this.byKey.set(key, profile);
    this.byWorkload.set(workload, profile);
    return profile;
  }
}

type ByGate = Map<boolean, WorkloadClasses>;
const classesByRules = new WeakMap<readonly RuntimeClassRecord[], WeakMap<Admission, ByGate>>();

export function classOf({ settings, runtimeClasses, admission }: Rules, workload: Workload): Profile {
  const byAdmission = kept(classesByRules, runtimeClasses, () => new WeakMap());
  const byGate = kept(byAdmission, admission, () => new Map());
  const rules = (): Rules => ({ settings, runtimeClasses, admission });
  return kept(byGate, settings.comparisonOperators, () => new WorkloadClasses(rules())).profileOf(workload);
}

function classKey({ admission }: Rules, workload: Workload): string {
  const { namespace, spec, specSource, mirror, otherTemplates, injected } = workload;
  const { requests, constraints, ...placing } = spec;
  return JSON.stringify([
    placing,
    // Amounts never change a verdict, but what is asked for can change what admission adds.
    Object.keys(requests).filter(isExtendedResource),
    admission.plugins.PodTolerationRestriction.on && isBestEffort(requests),
    admission.namespaces.has(namespace) && namespace,
    injected,
    schedulerOf(workload),
    isQueued(workload),
    specSource,
    isDaemonSet(workload),
    mirror,
    otherTemplates,
  ]);
}
