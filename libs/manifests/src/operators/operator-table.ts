import type { Check } from '../shape/checks';
import { customResource } from '../shape/object-shapes';
import * as shapes from '../shape/operator-shapes';
import { groupOf } from '../shape/recognise-kind';
import { poolerTemplates, postgresTemplates } from './cloudnative-pg';
import type { TemplateReader } from './pod-template';
import { rayClusterTemplates, rayJobTemplates, rayServiceTemplates } from './ray';
import { deploymentConfigTemplates, rolloutTemplates } from './rollouts';
import { scheduledSparkTemplates, sparkTemplates } from './spark';
import { kafkaPoolTemplates, kafkaTemplates, strimziTemplates } from './strimzi';

export interface OperatorKind {
  readonly groups: readonly string[];
  readonly kind: string;
  readonly shape: Check;
  /** Null for one that holds whole objects instead. */
  readonly templates: TemplateReader | null;
}

const row = (groups: string[], kind: string, spec: Check, templates: TemplateReader): OperatorKind => ({
  groups,
  kind,
  shape: customResource(spec),
  templates,
});

const ray = ['ray.io'];
const spark = ['sparkoperator.k8s.io'];
const cnpg = ['postgresql.cnpg.io'];
const strimzi = ['kafka.strimzi.io'];

/** OpenShift's kinds are also written with their first apiVersion, a plain `v1`. */
const operatorKinds: readonly OperatorKind[] = [
  row(['argoproj.io'], 'Rollout', shapes.replicatedSpec, rolloutTemplates),
  row(ray, 'RayCluster', shapes.rayClusterSpec, rayClusterTemplates),
  row(ray, 'RayJob', shapes.rayJobSpec, rayJobTemplates),
  row(ray, 'RayService', shapes.rayServiceSpec, rayServiceTemplates),
  row(spark, 'SparkApplication', shapes.sparkSpec, sparkTemplates),
  row(spark, 'ScheduledSparkApplication', shapes.scheduledSparkSpec, scheduledSparkTemplates),
  row(cnpg, 'Cluster', shapes.postgresSpec, postgresTemplates),
  row(cnpg, 'Pooler', shapes.poolerSpec, poolerTemplates),
  row(strimzi, 'Kafka', shapes.kafkaSpec, kafkaTemplates),
  row(strimzi, 'KafkaNodePool', shapes.strimziComponent, kafkaPoolTemplates),
  row(strimzi, 'KafkaConnect', shapes.strimziComponent, strimziTemplates('connect', 'pods')),
  row(strimzi, 'KafkaMirrorMaker2', shapes.strimziComponent, strimziTemplates('mirrormaker2', 'pods')),
  row(strimzi, 'KafkaBridge', shapes.strimziComponent, strimziTemplates('bridge', 'Deployment')),
  row(['apps.openshift.io', ''], 'DeploymentConfig', shapes.replicatedSpec, deploymentConfigTemplates),
  {
    groups: ['template.openshift.io', ''],
    kind: 'Template',
    shape: shapes.openShiftTemplate,
    templates: null,
  },
];

export function operatorKindOf(kind: string, apiVersion: unknown): OperatorKind | undefined {
  if (typeof apiVersion !== 'string') return undefined;
  return operatorKinds.find((each) => each.kind === kind && each.groups.includes(groupOf(apiVersion)));
}
