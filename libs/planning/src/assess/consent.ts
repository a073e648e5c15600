import {
  evacueesOf,
  groupBy,
  quoting,
  reason,
  subjectKey,
  type ClusterState,
  type Evacuee,
  type Reason,
} from '@taintdeck/scheduling';
import { noConsent, type Consent } from '../plan/maintenance';
import type { Method } from '../plan/plan';
import { editOf, type PlannedEdit } from './edit-of';
import { warning, type Warning } from './warning';

interface Concern {
  readonly code: string;
  /** Absent where it is only worth knowing. */
  readonly consent?: keyof Consent;
  holdsFor(pod: Evacuee): boolean;
}

const concerns: readonly Concern[] = [
  { code: 'consent_unowned', consent: 'unownedPods', holdsFor: ({ record }) => record.owner === null },
  {
    code: 'consent_empty_dir',
    consent: 'emptyDirData',
    holdsFor: ({ record }) => !!record.details?.hasEmptyDir,
  },
  {
    code: 'consent_do_not_evict',
    consent: 'doNotEvict',
    holdsFor: ({ record }) => !!record.details?.doNotEvict,
  },
  { code: 'evacuate_comes_back', holdsFor: ({ comesBack }) => comesBack },
];

/** One for each workload and concern. Those that lack consent are the errors. */
export function evacuationNotes(state: ClusterState, { steps, method }: PlannedEdit): Warning[] {
  const pods = evacueesOf(state, editOf(state, steps, method)).filter(({ record }) => !record.terminating);
  return concerns.flatMap((concern) => {
    const concerned = pods.filter((pod) => concern.holdsFor(pod));
    return [...groupBy(concerned, ({ workload }) => subjectKey(workload)).values()].map(
      ([pod, ...others]) => ({
        ...warning(
          isLacking(concern, method) ? 'error' : 'warning',
          pod.workload,
          worded(concern, method, pod, others.length),
        ),
        count: others.length + 1,
      }),
    );
  });
}

export function missingConsent(pod: Evacuee, method: Method): Reason | null {
  const concern = concerns.find((each) => isLacking(each, method) && each.holdsFor(pod));
  return concern ? worded(concern, method, pod, 0) : null;
}

function isLacking({ consent: needed }: Concern, { consent = noConsent }: Method): boolean {
  return needed !== undefined && !consent[needed];
}

function worded(
  concern: Concern,
  method: Method,
  { namespace, pod, record }: Evacuee,
  others: number,
): Reason {
  const annotation = concern.consent === 'doNotEvict' && record.details?.doNotEvict;
  const note = reason(concern.code, { namespace, pod, others, ...(annotation && { annotation }) });
  return isLacking(concern, method)
    ? quoting(reason('consent_missing', { consent: concern.consent ?? '' }), note)
    : note;
}
