import type { ControllerRecord, PlacementSpec, RuntimeClassRecord, Toleration } from '../model';
import { sameToleration, sameTolerationIdentity } from '../taints/taint';
import {
  admissionDefaults,
  daemonSetAdditions,
  type EffectiveToleration,
  suppressesDefault,
  type TolerationOrigin,
  tolerationsAfterDefaults,
  tolerationsFromTemplate,
} from '../tolerations/additions';
import { deviceTolerations, memoryPressureToleration } from './plugins';

export interface StoredPod {
  readonly spec: PlacementSpec;
  readonly daemon: boolean;
  readonly runtimeClass: RuntimeClassRecord | undefined;
  readonly controller: ControllerRecord | undefined;
}

/** No object records where a stored toleration came from, so origins are inferred. The list itself is exact. */
export function tolerationsOfStoredPod(pod: StoredPod): EffectiveToleration[] {
  const { spec, daemon, runtimeClass, controller } = pod;
  const expected = controller ? tolerationsFromTemplate(controller.template, daemon, { runtimeClass }) : [];
  // Other controllers keep pods made from an earlier template, whose entries come before any addition.
  let pastTemplate = controller?.kind === 'ReplicaSet' || controller?.kind === 'Job';
  return spec.tolerations.map((toleration, index) => {
    const foreseen =
      expected.find((each) => sameToleration(each.toleration, toleration)) ??
      expected.find((each) => sameTolerationIdentity(each.toleration, toleration));
    const origin =
      foreseen?.origin ?? originByShape(toleration, pod) ?? (pastTemplate ? 'admission' : 'declared');
    if (controller && origin !== 'declared') pastTemplate = true;
    return { toleration, origin, index };
  });
}

function originByShape(toleration: Toleration, pod: StoredPod): TolerationOrigin | undefined {
  const { spec, daemon, runtimeClass } = pod;
  const isIt = (other: Toleration): boolean => sameToleration(other, toleration);
  if (daemon && daemonSetAdditions(spec).some(isIt)) return 'daemonset-controller';
  if (runtimeClass?.tolerations.some(isIt)) return 'runtime-class';
  const earlier = spec.tolerations.slice(0, spec.tolerations.indexOf(toleration));
  if (admissionDefaults.some(isIt) && !earlier.some((other) => suppressesDefault(other, toleration))) {
    return 'admission';
  }
  const byPlugin = [...deviceTolerations(spec.requests), memoryPressureToleration].some(isIt);
  return byPlugin && tolerationsAfterDefaults(spec.tolerations).includes(toleration)
    ? 'admission'
    : undefined;
}
