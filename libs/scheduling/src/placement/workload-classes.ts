import type { PlacementSpec, RuntimeClassRecord, Workload } from '../model';
import { isDaemonSet, type Profile, profileOfWorkload, type Rules } from './profile';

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
    const key = classKey(workload);
    profile = this.byKey.get(key) ?? profileOfWorkload(this.rules, workload);
    if (this.byKey.size >= mostClasses) this.byKey.clear();
    this.byKey.set(key, profile);
    this.byWorkload.set(workload, profile);
    return profile;
  }
}

const classesByRules = new WeakMap<readonly RuntimeClassRecord[], Map<boolean, WorkloadClasses>>();

export function classOf({ settings, runtimeClasses }: Rules, workload: Workload): Profile {
  let byGate = classesByRules.get(runtimeClasses);
  if (!byGate) classesByRules.set(runtimeClasses, (byGate = new Map<boolean, WorkloadClasses>()));
  let classes = byGate.get(settings.comparisonOperators);
  if (!classes)
    byGate.set(settings.comparisonOperators, (classes = new WorkloadClasses({ settings, runtimeClasses })));
  return classes.profileOf(workload);
}

function classKey(workload: Workload): string {
  const { spec, specSource, mirror, otherTemplates } = workload;
  return JSON.stringify([specFields(spec), specSource, isDaemonSet(workload), mirror, otherTemplates]);
}

function specFields({ requests, ...rest }: PlacementSpec): unknown {
  // Amounts never change a verdict; the names of devices can change an inferred origin.
  return [rest, Object.keys(requests).filter((name) => name.includes('/'))];
}
