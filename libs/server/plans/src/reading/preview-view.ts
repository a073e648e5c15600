import type { Draft, ListWindow, planPreview } from '@taintdeck/contract';
import { bySeverity, warning, waveCountOf, type Step, type Warning } from '@taintdeck/planning';
import { reason, type Reason } from '@taintdeck/scheduling';
import type { PreviewedPart } from '../store/plan-model';
import { impactView } from './impact-view';
import type { Seen } from '../store/visibility';

type PreviewView = Draft<typeof planPreview>;

export function previewView(
  parts: readonly Seen<PreviewedPart>[],
  steps: readonly Step[],
  window: ListWindow,
  undone: ReadonlyMap<number, Reason> = new Map(),
): Omit<PreviewView, 'approvalReasons' | 'strategy' | 'omitted'> {
  const byId = new Map(parts.map((part) => [part.clusterId, part]));
  return window.cutEach({
    impact: window.cutEach(impactView(parts)),
    steps: steps.flatMap((step) => {
      const part = byId.get(step.clusterId);
      if (!part?.scope.sees(step.subject.namespace)) return [];
      const why = step.reason && part.told(step.reason);
      return {
        reason: why,
        cluster: part.clusterName,
        undone: undone.get(step.position) ?? null,
        ...stepView(step),
      };
    }),
    warnings: parts
      .flatMap((part) =>
        visibleIn(part, part.preview.warnings).map((each) => ({ ...each, reason: part.told(each.reason) })),
      )
      .sort(bySeverity),
    blockers: parts.flatMap((part) => blockersView(part, part.preview.blockers)),
    snippets: parts.flatMap((part) => visibleIn(part, part.preview.snippets)),
    waveCount: waveCountOf(steps),
  });
}

/** A hidden pod still blocks, so it is counted. */
export function blockersView(
  part: Seen<PreviewedPart>,
  blockers: readonly Warning[],
): (Warning & { cluster: string })[] {
  const visible = visibleIn(part, blockers);
  const count = blockers.length - visible.length;
  if (count === 0) return visible;
  const hidden = warning('error', null, reason('drain_fence_passed_hidden', { count }));
  return [...visible, { ...hidden, count, cluster: part.clusterName }];
}

function visibleIn<Item extends Pick<Warning, 'subject'>>(
  { clusterName: cluster, scope }: Seen<PreviewedPart>,
  items: readonly Item[],
): (Item & { cluster: string })[] {
  return items
    .filter(({ subject }) => scope.sees(subject?.namespace ?? null))
    .map((item) => ({ ...item, cluster }));
}

function stepView(step: Step): Omit<PreviewView['steps'][number], 'cluster' | 'reason' | 'undone'> {
  const { subject, pool, wave, status, intent, written, planned } = step;
  const { before, after } = status === 'applied' && written ? written : planned;
  const cordons = intent.type === 'node' && intent.cordon !== null;
  return {
    subject,
    pool,
    wave,
    before: before.taints ?? before.tolerations ?? [],
    after: after.taints ?? after.tolerations ?? [],
    cordon: cordons ? { before: before.cordon ?? false, after: after.cordon ?? false } : null,
    status,
    fenced: status !== 'applied' && (written?.fenced ?? false),
    finishedAt: step.finishedAt?.toISOString() ?? null,
  };
}
