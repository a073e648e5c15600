import { kept } from '../kept';
import { matchesLabelSelector } from '../labels/match-labels';
import {
  type Admission,
  type AdmissionPlugin,
  admissionPlugins,
  type ClusterState,
  type NamespaceRecord,
  type NamespaceRules,
  type NodeRecord,
  type PluginStatus,
  type Reason,
} from '../model';
import { reason } from '../reason';
import { sameValue } from '../same-value';
import { byName } from '../subject';
import type { PodEvidence } from './pod-evidence';

interface Platform {
  readonly name: string;
  readonly nodeLabels: readonly string[];
  readonly plugins: readonly AdmissionPlugin[];
}

const platforms: readonly Platform[] = [
  {
    name: 'OpenShift',
    nodeLabels: ['node.openshift.io/os_id'],
    plugins: ['PodTolerationRestriction', 'PodNodeSelector', 'OpenShiftProjectSelector'],
  },
  {
    name: 'AKS',
    nodeLabels: ['kubernetes.azure.com/cluster', 'kubernetes.azure.com/agentpool'],
    plugins: ['ExtendedResourceToleration', 'PodTolerationRestriction', 'PodNodeSelector'],
  },
  {
    name: 'EKS',
    nodeLabels: [
      'eks.amazonaws.com/nodegroup',
      'eks.amazonaws.com/nodeclass',
      'alpha.eksctl.io/cluster-name',
    ],
    plugins: ['ExtendedResourceToleration'],
  },
  { name: 'GKE', nodeLabels: ['cloud.google.com/gke-nodepool'], plugins: ['ExtendedResourceToleration'] },
];

const selectorFields = {
  PodNodeSelector: 'nodeSelector',
  OpenShiftProjectSelector: 'projectSelector',
} as const;

const platformsByNodes = new WeakMap<readonly NodeRecord[], Platform | null>();
const annotatedByNamespaces = new WeakMap<readonly NamespaceRecord[], readonly NamespaceRecord[]>();

type Known = Pick<ClusterState, 'settings' | 'nodes' | 'workloads' | 'all'>;

/** Returns `last` while nothing differs from it, since every verdict is cached against its identity. */
export function inferAdmission(state: Known, evidence: PodEvidence, last: Admission | undefined): Admission {
  const { nodes, settings } = state;
  const platform = kept(
    platformsByNodes,
    nodes,
    () =>
      platforms.find(({ nodeLabels }) =>
        nodes.some(({ labels }) => nodeLabels.some((key) => Object.hasOwn(labels, key))),
      ) ?? null,
  );
  const namespaces = state.all('Namespace');
  const annotated = kept(annotatedByNamespaces, namespaces, () => namespaces.filter(hasRules).sort(byName));

  const statusOf = (plugin: AdmissionPlugin): PluginStatus => {
    const set = settings.admission?.[plugin];
    if (set !== undefined) return { on: set, source: 'setting' };
    const usual = platform?.plugins.includes(plugin);
    const byPods = plugin === 'ExtendedResourceToleration' || plugin === 'PodTolerationRestriction';
    const shown = byPods ? evidence.shows(plugin) : showsSelector(plugin, usual);
    if (shown !== undefined) return { on: shown, source: 'pods' };
    if (usual !== undefined) return { on: usual, source: 'platform' };
    const asked = annotated.some((namespace) => asksFor(namespace, plugin));
    return asked ? { on: true, source: 'namespace' } : { on: false, source: 'default' };
  };

  const showsSelector = (
    plugin: keyof typeof selectorFields,
    usual: boolean | undefined,
  ): boolean | undefined => {
    const wanted = new Map(
      annotated
        .filter((each) => asksFor(each, plugin))
        .map((each) => [each.name, each[selectorFields[plugin]] ?? {}]),
    );
    if (wanted.size === 0) return undefined;
    const wasAdded = state.workloads.some(({ namespace, injected }) => {
      const matchLabels = injected && wanted.get(namespace);
      return matchLabels && matchesLabelSelector({ matchLabels }, injected.nodeSelector);
    });
    if (wasAdded) return true;
    // Pods can be older than the annotation, so they do not overrule a platform that has the plugin.
    return !usual && [...wanted].some(([name, labels]) => evidence.someLack(name, labels))
      ? false
      : undefined;
  };

  const plugins = Object.fromEntries(
    admissionPlugins.map((plugin) => [plugin, statusOf(plugin)]),
  ) as Admission['plugins'];
  const rules = annotated.map((namespace) => [namespace.name, rulesOf(namespace, plugins)] as const);
  const plain = {
    platform: platform?.name ?? null,
    plugins,
    queueTolerations: state
      .all('ResourceFlavor')
      .toSorted(byName)
      .flatMap(({ tolerations }) => tolerations),
  };
  return last && sameValue({ ...last, namespaces: [...last.namespaces] }, { ...plain, namespaces: rules })
    ? last
    : { ...plain, namespaces: new Map(rules) };
}

/** A sentence for each plugin that is taken to be on. */
export function admissionNotes({ admission }: Pick<ClusterState, 'admission'>): Reason[] {
  return admissionPlugins.flatMap((plugin) => {
    const { on, source } = admission.plugins[plugin];
    return on ? [reason('admission_plugin_on', { plugin, source, platform: admission.platform ?? '' })] : [];
  });
}

function hasRules(namespace: NamespaceRecord): boolean {
  return admissionPlugins.some((plugin) => asksFor(namespace, plugin));
}

function asksFor(namespace: NamespaceRecord, plugin: AdmissionPlugin): boolean {
  if (plugin === 'ExtendedResourceToleration') return false;
  if (plugin !== 'PodTolerationRestriction')
    return Object.keys(namespace[selectorFields[plugin]] ?? {}).length > 0;
  return Boolean(namespace.defaultTolerations?.length) || Boolean(namespace.allowedTolerations?.length);
}

function rulesOf(namespace: NamespaceRecord, plugins: Admission['plugins']): NamespaceRules {
  const restricted = plugins.PodTolerationRestriction.on;
  return {
    nodeSelector: {
      ...(plugins.PodNodeSelector.on && namespace.nodeSelector),
      ...(plugins.OpenShiftProjectSelector.on && namespace.projectSelector),
    },
    defaultTolerations: (restricted && namespace.defaultTolerations) || [],
    allowedTolerations: (restricted && namespace.allowedTolerations) || [],
  };
}
