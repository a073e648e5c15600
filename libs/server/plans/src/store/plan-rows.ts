import type { Step } from '@taintdeck/planning';
import { compareText } from '@taintdeck/scheduling';
import { Prisma, storableJson, type rows, type Transaction } from '@taintdeck/store';
import type { ClusterPlan, ClusterPreview, PreviewedClusterPlan, StoredPlan, WholePlan } from './plan-model';
import { growthOfStored, impactOfStored, snippetOfStored, summaryOfStored } from './released-rows';

const jsonColumns = new Set([
  ...['input', 'method', 'author', 'appliedBy', 'approval', 'approvalReasons', 'outcome', 'run'],
  ...['summary', 'choices', 'growth', 'drain', 'aftermath'],
]);
const stepsPerStatement = 1000;

/** These casts are the only place where the JSON columns get their types. */
export const planOfRow = (row: rows.Plan): StoredPlan => row as unknown as StoredPlan;

export function clusterPlanOfRow(row: Omit<rows.ClusterPlan, 'preview'>): ClusterPlan {
  const clusterPlan = row as unknown as ClusterPlan;
  return {
    ...clusterPlan,
    summary: summaryOfStored(clusterPlan.summary),
    growth: clusterPlan.growth && growthOfStored(clusterPlan.growth),
  };
}

function previewOfRow(row: rows.ClusterPlan): ClusterPreview {
  const preview = JSON.parse(row.preview) as ClusterPreview;
  return {
    ...preview,
    impact: impactOfStored(preview.impact),
    snippets: preview.snippets.map(snippetOfStored),
  };
}

function columnsOf(fields: object): never {
  const entries = Object.entries(fields).map(([name, value]: [string, unknown]) => {
    if (name === 'preview') return [name, storableJson(value)];
    if (!jsonColumns.has(name)) return [name, value];
    return [name, value === null ? Prisma.DbNull : (JSON.parse(storableJson(value)) as unknown)];
  });
  return Object.fromEntries(entries) as never;
}

export async function readPlan(client: Transaction, id: string): Promise<StoredPlan | null> {
  const row = await client.plan.findUnique({ where: { id } });
  return row && planOfRow(row);
}

export const byCluster = (a: { clusterName: string }, b: { clusterName: string }): number =>
  compareText(a.clusterName, b.clusterName);

export async function readClusterPlans(client: Transaction, planId: string): Promise<ClusterPlan[]> {
  const found = await client.clusterPlan.findMany({
    where: { planId },
    omit: { preview: true },
  });
  return found.sort(byCluster).map(clusterPlanOfRow);
}

export async function readPreviewedClusterPlans(
  client: Transaction,
  where: { readonly planId: string; readonly clusterId?: string },
): Promise<PreviewedClusterPlan[]> {
  const found = await client.clusterPlan.findMany({ where });
  return found.sort(byCluster).map((row) => ({ ...clusterPlanOfRow(row), preview: previewOfRow(row) }));
}

export async function readSteps(client: Transaction, where: Prisma.PlanStepWhereInput): Promise<Step[]> {
  const found = await client.planStep.findMany({ where, orderBy: { position: 'asc' } });
  return found.map(
    ({ kind, namespace, name, ...row }) =>
      ({ ...row, subject: { kind, namespace, name } }) as unknown as Step,
  );
}

export async function insertPlan(
  transaction: Transaction,
  { plan, clusterPlans, steps }: WholePlan,
): Promise<void> {
  await transaction.plan.createMany({ data: columnsOf(plan) });
  await transaction.clusterPlan.createMany({
    data: clusterPlans.map((clusterPlan) => columnsOf({ ...clusterPlan, planId: plan.id })),
  });
  for (let start = 0; start < steps.length; start += stepsPerStatement) {
    const batch = steps.slice(start, start + stepsPerStatement).map((step) => ({ ...step, ...step.subject }));
    await transaction.$executeRaw`
      INSERT INTO plan_steps
        (plan_id, position, cluster_id, wave, kind, namespace, name, uid, pool, labels, intent, planned, status,
          phase, maintenance)
      SELECT ${plan.id}, s.* FROM jsonb_to_recordset(${storableJson(batch)}::jsonb) AS s (
        position int, "clusterId" text, wave int, kind text, namespace text, name text, uid text, pool text,
        labels jsonb, intent jsonb, planned jsonb, status text, phase text, maintenance jsonb)`;
  }
}

export async function updatePlan(
  transaction: Transaction,
  id: string,
  fields: Partial<StoredPlan>,
): Promise<void> {
  await transaction.plan.updateMany({ where: { id }, data: columnsOf(fields) });
}

export async function updateClusterPlan(
  transaction: Transaction,
  where: { readonly planId: string; readonly clusterId: string; readonly watchedSince?: Date },
  fields: Partial<PreviewedClusterPlan>,
): Promise<void> {
  await transaction.clusterPlan.updateMany({ where, data: columnsOf(fields) });
}

export async function updateSteps(
  transaction: Transaction,
  planId: string,
  steps: readonly Step[],
): Promise<void> {
  if (steps.length === 0) return;
  const results = steps.map(({ position, wave, written, status, reason, phase, maintenance, finishedAt }) => {
    return { position, wave, written, status, reason, phase, maintenance, finishedAt };
  });
  await transaction.$executeRaw`
    UPDATE plan_steps SET wave = s.wave, written = s.written, status = s.status, reason = s.reason,
      phase = s.phase, maintenance = s.maintenance, finished_at = s."finishedAt"
    FROM jsonb_to_recordset(${storableJson(results)}::jsonb)
      AS s (position int, wave int, written jsonb, status text, reason jsonb, phase text, maintenance jsonb,
        "finishedAt" timestamptz)
    WHERE plan_id = ${planId} AND plan_steps.position = s.position`;
}
