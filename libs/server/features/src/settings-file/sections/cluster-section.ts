import { Injectable } from '@nestjs/common';
import { rightsMovedBy } from '@taintdeck/access';
import {
  checkLabels,
  ClusterSettings,
  isOnNoNode,
  labelling,
  type LabelOrigins,
  type SettingsChange,
} from '@taintdeck/fleet';
import type { AdmissionSettings, Labels } from '@taintdeck/scheduling';
import type { Prisma, Transaction } from '@taintdeck/store';
import { defaultSettings } from '../../admission-policy/policy/identities';
import { checkSettings, readSettings, StoredSettings } from '../../admission-policy/stored-settings';
import { differences } from '../run/differences';
import type { Entry, Item } from '../run/document';
import type { Run, Section } from '../run/run';

type Described = Required<Item<'clusters'>>;

interface StoredCluster {
  readonly id: string;
  readonly name: string;
  readonly isSample: boolean;
  /** The labels that its Secret gives it, if it was discovered. They are no setting. */
  readonly discovered: Labels | undefined;
  readonly described: Described;
}

/**
 * Never adds or removes a cluster. A field that is left out stays as it is, so that no cluster loses its labels,
 * and with them its approval rules, by an omission. A field that is given is replaced whole.
 */
@Injectable()
export class ClusterSection implements Section {
  constructor(
    private readonly settings: ClusterSettings,
    private readonly policySettings: StoredSettings,
  ) {}

  async read(client: Transaction): Promise<Described[]> {
    return (await readClusters(client)).flatMap(({ isSample, described }) => (isSample ? [] : described));
  }

  async apply(run: Run): Promise<void> {
    const entries = run.document.entries.clusters;
    if (!entries) return;
    const stored = await readClusters(run.transaction);
    for (const entry of entries) {
      const { name } = entry.item;
      const cluster = stored.find((each) => each.name === name);
      const isValid = await check(run, entry);
      if (cluster && isValid) await this.put(run, cluster, entry.item);
      if (cluster) continue;
      const { missingClusters } = run.options;
      if (missingClusters === 'refuse') run.refuse(entry.placeOf(), 'settings_cluster_missing', { name });
      else
        run.note(missingClusters === 'skip' ? 'settings_cluster_skipped' : 'settings_cluster_awaited', {
          name,
        });
    }
    const kept = run.pruned('clusters', stored).filter(({ isSample }) => !isSample);
    if (kept.length > 0)
      run.note('settings_clusters_kept', { names: kept.map(({ name }) => name).join(', ') });
  }

  /** Only what the document says of one cluster. */
  async applyTo(run: Run, name: string): Promise<void> {
    const entry = run.document.entries.clusters?.find(({ item }) => item.name === name);
    if (!entry || !(await check(run, entry))) return;
    for (const cluster of await readClusters(run.transaction, { name }))
      await this.put(run, cluster, entry.item);
  }

  private async put(run: Run, cluster: StoredCluster, item: Item<'clusters'>): Promise<void> {
    const { transaction, actor } = run;
    const { name, discovered, described: before } = cluster;
    const after = tidy({ ...before, ...item });
    if (!run.differs('clusters', before, after)) return;
    const changed = <Field extends keyof Described>(field: Field): Described[Field] | undefined =>
      differences({ [field]: before[field] }, { [field]: after[field] }).length > 0
        ? after[field]
        : undefined;
    const inferred = Object.fromEntries(Object.keys(before.admission).map((plugin) => [plugin, null]));
    const relabelled = changed('labels') && labelling(discovered ?? {}, after.labels);
    const change: SettingsChange = {
      labels: relabelled?.labels,
      poolLabel: changed('poolLabel'),
      comparisonOperators: changed('comparisonOperators'),
      admission: changed('admission') && { ...inferred, ...after.admission },
    };
    if (Object.values<unknown>(change).some((value) => value !== undefined))
      await this.settings.write(transaction, actor, cluster, change, {
        labelOrigins: discovered && relabelled?.labelOrigins,
      });
    // Not refused: a server that applies its own file must start whatever its nodes are labelled.
    if (change.poolLabel && (await isOnNoNode(transaction, cluster.id, change.poolLabel)))
      run.note('pool_label_on_no_node', { name, label: change.poolLabel });
    if (changed('admissionPolicy'))
      await this.policySettings.write(transaction, actor, cluster, {
        ...defaultSettings,
        ...after.admissionPolicy,
      });
    if (!relabelled) return;
    const { labels } = labelling(discovered ?? {}, before.labels);
    const { approvalRules } = (await rightsMovedBy(transaction, name, labels, relabelled.labels)).lost;
    if (approvalRules.length > 0)
      run.note('settings_cluster_leaves_approval', { name, rules: approvalRules.join(', ') });
  }
}

/** Also for a cluster that is not there, whose settings must not fail when it arrives. */
async function check(run: Run, { item, placeOf }: Entry<'clusters'>): Promise<boolean> {
  const earlier = run.problems.length;
  const { labels = {}, poolLabel, admissionPolicy } = item;
  for (const [key, value] of Object.entries(labels))
    await run.attempt(placeOf(['labels', key]), () => checkLabels({ [key]: value }));
  if (poolLabel) await run.attempt(placeOf(['poolLabel']), () => checkLabels({ [poolLabel]: '' }));
  await run.attempt(placeOf(['admissionPolicy']), () =>
    checkSettings({ ...defaultSettings, ...admissionPolicy }),
  );
  return run.problems.length === earlier;
}

async function readClusters(
  client: Transaction,
  where: Prisma.ClusterWhereInput = {},
): Promise<StoredCluster[]> {
  const rows = await client.cluster.findMany({
    where: { ...where, removedAt: null },
    omit: { credentials: true },
    orderBy: { name: 'asc' },
  });
  const clusters: StoredCluster[] = [];
  for (const { id, name, source, labels, labelOrigins, poolLabel, comparisonOperators, admission } of rows) {
    const origins = labelOrigins as LabelOrigins | null;
    const described = tidy({
      name,
      labels: origins?.own ?? (labels as Labels),
      poolLabel,
      comparisonOperators,
      admission: admission as AdmissionSettings,
      admissionPolicy: await readSettings(client, id),
    });
    clusters.push({ id, name, isSample: source === 'sample', discovered: origins?.discovered, described });
  }
  return clusters;
}

/** Without the plugins that are inferred, and without the policy's settings that are as by default. */
function tidy(cluster: Described): Described {
  const policy = Object.entries(cluster.admissionPolicy);
  const unusual = new Set(differences(defaultSettings, cluster.admissionPolicy).map(({ field }) => field));
  return {
    ...cluster,
    labels: Object.fromEntries(Object.entries(cluster.labels).sort(([a], [b]) => (a < b ? -1 : 1))),
    admission: Object.fromEntries(Object.entries(cluster.admission).filter(([, on]) => on !== null)),
    admissionPolicy: Object.fromEntries(policy.filter(([field]) => unusual.has(field))),
  };
}
