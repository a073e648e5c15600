import type { ControllerRecord, Reason } from '../model';
import { reason } from '../reason';

export interface Manager {
  readonly type: 'flux' | 'argo-cd' | 'helm' | 'addon-manager' | 'operator';
  /** The release, application or owning object; empty where the markers do not say. */
  readonly name: string;
  /** What becomes of tolerations edited on the object itself. */
  readonly directEdit: Reason;
}

/** Flux and Argo CD come before Helm, because what they install from a chart carries both sets of markers. */
export function managerOf(
  controller: Pick<ControllerRecord, 'markers' | 'owner' | 'fieldManager'>,
): Manager | undefined {
  const { markers, owner, fieldManager } = controller;
  // Kubernetes' own Deployments and CronJobs are not operators.
  if (owner && owner.kind !== 'Deployment' && owner.kind !== 'CronJob') {
    return manager('operator', `${owner.kind}/${owner.name}`, 'workload_edit_operator');
  }
  const kustomization = markers['kustomize.toolkit.fluxcd.io/name'];
  if (kustomization) return manager('flux', kustomization, 'workload_edit_flux_kustomization');
  const helmRelease = markers['helm.toolkit.fluxcd.io/name'];
  if (helmRelease) return manager('flux', helmRelease, 'workload_edit_flux_helm_release');
  const application =
    markers['argocd.argoproj.io/tracking-id']?.split(':')[0] ?? markers['argocd.argoproj.io/instance'];
  if (application) return manager('argo-cd', application, 'workload_edit_argo_cd');
  if (markers['addonmanager.kubernetes.io/mode'] === 'Reconcile' || fieldManager === 'eks') {
    return manager('addon-manager', '', 'workload_edit_addon_manager');
  }
  const release = markers['meta.helm.sh/release-name'];
  if (release || markers['app.kubernetes.io/managed-by'] === 'Helm') {
    return manager('helm', release ?? markers['app.kubernetes.io/instance'] ?? '', 'workload_edit_helm');
  }
  return undefined;
}

function manager(type: Manager['type'], name: string, code: string): Manager {
  return { type, name, directEdit: reason(code, { name }) };
}
