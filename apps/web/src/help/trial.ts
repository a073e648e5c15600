import {
  evictionOf,
  InvalidInput,
  parseTaintSpecs,
  reason,
  validateTolerations,
  whyNotTolerated,
  type Fit,
  type Reason,
  type Toleration,
} from '@taintdeck/scheduling';

/** What the playground's fields hold. */
export const firstTrial = {
  taint: 'dedicated=ml:NoSchedule',
  key: 'dedicated',
  operator: 'Equal',
  value: 'ml',
  effect: 'NoSchedule',
  seconds: '',
  comparisons: false,
};
export type Trial = typeof firstTrial;
export type TrialField = Exclude<keyof Trial, 'comparisons'>;

export interface Outcome {
  readonly mismatch: Reason | undefined;
  readonly fit: Fit;
  readonly evictedAfterSeconds: number | null;
}

export interface Judgement {
  readonly toleration: Toleration;
  readonly problems: ReadonlyMap<TrialField, Reason>;
  /** Null when Kubernetes would refuse the taint or the toleration. */
  readonly outcome: Outcome | null;
}

export function judgeTrial(trial: Trial): Judgement {
  const [spec, key, value, seconds] = [trial.taint, trial.key, trial.value, trial.seconds].map((text) =>
    text.trim(),
  );
  const { operator, effect } = trial;
  const settings = { comparisonOperators: trial.comparisons };
  const timed = /^-?\d+$/.test(seconds ?? '');
  const toleration = { key, operator, value, effect, ...(timed && { tolerationSeconds: Number(seconds) }) };
  const problems = new Map<TrialField, Reason>(
    validateTolerations([toleration], settings).map((problem) => [problem.field, problem.reason]),
  );
  if (seconds && !timed) problems.set('seconds', reason('playground_seconds_malformed', { seconds }));
  try {
    const [taint] = parseTaintSpecs([spec ?? '']).add;
    if (!taint) problems.set('taint', reason('playground_taint_removal'));
    if (!taint || problems.size > 0) return { toleration, problems, outcome: null };

    const mismatch = whyNotTolerated(toleration, taint, settings);
    const { afterSeconds } = evictionOf([taint], [toleration], settings);
    const refused = taint.effect === 'PreferNoSchedule' ? 'discouraged' : 'blocked';
    const admitted = afterSeconds === null ? 'fits' : 'evicted-later';
    return {
      toleration,
      problems,
      outcome: { mismatch, fit: mismatch ? refused : admitted, evictedAfterSeconds: afterSeconds },
    };
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    return { toleration, problems: problems.set('taint', error.reason), outcome: null };
  }
}
