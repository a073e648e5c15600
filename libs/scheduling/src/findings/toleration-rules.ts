import { cutsShort, secondsOf } from '../impact/toleration-edit';
import type { Toleration, Workload } from '../model';
import { isDaemonSet, type Profile } from '../placement/profile';
import { formatToleration, sameToleration } from '../taints/taint';
import { admissionDefaults, suppressesDefault } from '../tolerations/additions';
import { tolerates } from '../tolerations/match';
import { type Draft, draft, keysOf, sentences } from './draft';

export function shadowedToleration({ spec }: Workload, { tolerations }: Profile): Draft | undefined {
  const pairs = tolerations.flatMap((later, index) => {
    const earlier = tolerations.slice(0, index).find((each) => cutsShort(each, later));
    return earlier ? [{ earlier, later }] : [];
  });
  const [first] = pairs;
  if (!first) return undefined;
  const declares = (toleration: Toleration): boolean =>
    spec.tolerations.some((own) => sameToleration(own, toleration));
  const undeclared = pairs.map(({ later }) => later).filter((later) => !declares(later));
  return draft('shadowed-toleration', {
    ...sentences('shadowed', {
      earlier: formatToleration(first.earlier),
      later: formatToleration(first.later),
      seconds: secondsOf(first.earlier),
    }),
    keys: keysOf(pairs.flatMap(({ earlier, later }) => [earlier, later])),
    causes: pairs.map(
      ({ earlier, later }) => `${formatToleration(earlier)} before ${formatToleration(later)}`,
    ),
    edit: { set: longestFirst([...spec.tolerations, ...undeclared]) },
  });
}

/** Entries that cannot match a NoExecute taint keep their places. */
function longestFirst(tolerations: readonly Toleration[]): Toleration[] {
  const matters = ({ effect }: Toleration): boolean => !effect || effect === 'NoExecute';
  const sorted = tolerations
    .filter(matters)
    .sort((a, b) => Number(secondsOf(a) < secondsOf(b)) - Number(secondsOf(a) > secondsOf(b)));
  return tolerations.map((toleration) => (matters(toleration) ? (sorted.shift() ?? toleration) : toleration));
}

export function suppressedDefault(
  _workload: Workload,
  { tolerations, settings }: Profile,
): Draft | undefined {
  const lost = admissionDefaults.flatMap((fallback) => {
    const taint = { key: fallback.key ?? '', effect: 'NoExecute' };
    const culprit = tolerations.find((toleration) => suppressesDefault(toleration, fallback));
    const covered = tolerations.some((toleration) => tolerates(toleration, taint, settings));
    return culprit && !covered ? [{ culprit, fallback }] : [];
  });
  const [first] = lost;
  if (!first) return undefined;
  const add = lost.map(({ fallback }) => fallback);
  const keys = keysOf(add);
  return draft('suppressed-default', {
    ...sentences('suppressed', { toleration: formatToleration(first.culprit), keys: keys.join(', ') }),
    keys,
    causes: keys,
    edit: { add },
  });
}

export function toleratesEverything(workload: Workload, { tolerations }: Profile): Draft | undefined {
  if (isDaemonSet(workload)) return undefined;
  const wildcards = tolerations.filter(
    ({ key, operator, effect }) => !key && operator === 'Exists' && (!effect || effect === 'NoSchedule'),
  );
  const [wildcard] = wildcards;
  // Only its owners know which taints it needs, so there is no plan to prepare.
  return (
    wildcard &&
    draft('tolerates-everything', {
      ...sentences('wildcard', { toleration: formatToleration(wildcard) }),
      keys: [],
      causes: wildcards.map(formatToleration),
    })
  );
}
