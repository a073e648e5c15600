import { knownTaint, taintsDiffering, type Labels, type Taint } from '@taintdeck/scheduling';
import { mayBePerson, type Writer } from './writers';

/** What controllers do to nodes all day, and History therefore folds. */
export type Routine = 'autoscaling' | 'flapping';

/** A change to a node that no plan made. */
export interface NodeChange extends Writer {
  readonly type: string;
  readonly before: unknown;
  readonly after: unknown;
  /** Its node joined at most `startUpMinutes` earlier. */
  readonly starting: boolean;
  /** It evicted pods, or may have. */
  readonly harmful: boolean;
}

export const startUpMinutes = 15;

const notReadyYet = /^node\.kubernetes\.io\/(not-ready|network-unavailable)$/;
/** By these an autoscaler or a cloud says that it is taking a node away. */
const scaleDown =
  /^(ToBeDeletedByClusterAutoscaler|karpenter\.sh\/disrupt(ed|ion)|cloud\.google\.com\/impending-node-termination|aws-node-termination-handler\/.+)$/;
const scaleDownCandidate = 'DeletionCandidateOfClusterAutoscaler';
const autoscaler = /^(cluster-autoscaler|karpenter)/;
/** The domains of the labels that clouds, autoscalers and device agents give a new node. Two are kept for people. */
const agentLabel =
  /^(?!([^/]+\.)?node-(role|restriction)\.)([^/]+\.)?(kubernetes\.io|k8s\.io|karpenter\.sh|k8s\.aws|aws\.com|amazonaws\.com|google\.com|gke\.io|azure\.com|nvidia\.com)\//;

export function routineOf(change: NodeChange): Routine | undefined {
  if (mayBePerson(change)) return undefined;
  if (!change.harmful && isAutoscaling(change)) return 'autoscaling';
  // A fold of flapping says what it evicted, and is about one node.
  return change.type === 'taints' && differing(change).every(isControllersOwn) ? 'flapping' : undefined;
}

function isAutoscaling(change: NodeChange): boolean {
  const { type, before, after, starting, fieldManager } = change;
  switch (type) {
    case 'node-added':
      return true;
    case 'node-recreated':
      return differing(change).every((taint) => knownTaint(taint)?.transient);
    // A node that goes unannounced has failed, or somebody deleted it.
    case 'node-removed':
      return isLeaving(before);
    case 'cordon':
      return after === true && autoscaler.test(fieldManager ?? '');
    case 'labels':
      return starting && onlyAddsAgentLabels(before as Labels, after as Labels);
    case 'taints': {
      const taints = differing(change);
      const passing = (taint: Taint): boolean =>
        taint.key === scaleDownCandidate ||
        (starting && (knownTaint(taint)?.startup === true || notReadyYet.test(taint.key))) ||
        (isLeaving(after) && (scaleDown.test(taint.key) || isControllersOwn(taint)));
      return taints.length > 0 && taints.every(passing);
    }
    default:
      return false;
  }
}

/** Both sides also hold the labels that stayed as they were. */
function onlyAddsAgentLabels(before: Labels, after: Labels): boolean {
  return (
    Object.entries(before).every(([key, value]) => after[key] === value) &&
    Object.keys(after).every((key) => Object.hasOwn(before, key) || agentLabel.test(key))
  );
}

function isLeaving(taints: unknown): boolean {
  return (taints as Taint[]).some(({ key }) => scaleDown.test(key));
}

function isControllersOwn(taint: Taint): boolean {
  const known = knownTaint(taint);
  return known?.transient === true && known.edit === 'no';
}

function differing(change: NodeChange): Taint[] {
  return taintsDiffering(change.before as Taint[], change.after as Taint[]);
}
