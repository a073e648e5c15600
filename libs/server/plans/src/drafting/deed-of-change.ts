import { DomainError } from '@taintdeck/platform';
import {
  knownTaint,
  sameTaintIdentity,
  taintsMissingFrom,
  type Taint,
  type Toleration,
} from '@taintdeck/scheduling';
import type { rows } from '@taintdeck/store';
import type { Deed } from './draft-reversal';

export function deedOfChange(change: rows.Change): Deed {
  const { type, subjectKind: kind, namespace, name } = change;
  const about = { subject: { kind, namespace, name }, uid: change.uid ?? '' };
  const [before, after] = [change.before as unknown, change.after as unknown];
  switch (type) {
    case 'cordon':
      return { ...about, before: { cordon: before as boolean }, after: { cordon: after as boolean } };
    case 'tolerations':
      return {
        ...about,
        before: { tolerations: before as Toleration[] },
        after: { tolerations: after as Toleration[] },
      };
    case 'taints': {
      // What a controller changed in the same write is left to it. If that is all, the preview refuses.
      const [was, became] = [before as Taint[], after as Taint[]];
      const byPeople = (taints: Taint[]): Taint[] =>
        taints.filter((taint) => knownTaint(taint)?.edit !== 'no');
      const mixed =
        byPeople([...taintsMissingFrom(was, became), ...taintsMissingFrom(became, was)]).length > 0;
      return mixed
        ? { ...about, before: { taints: byPeople(was) }, after: { taints: byPeople(became) } }
        : { ...about, before: { taints: was }, after: { taints: became } };
    }
    case 'node-recreated': {
      // The new node keeps all that it came with, and gets back what was lasting on the old one.
      const lost = (before as Taint[]).filter((taint) => {
        const known = knownTaint(taint);
        const stillThere = (after as Taint[]).some((other) => sameTaintIdentity(other, taint));
        return !stillThere && !known?.transient && known?.edit !== 'no';
      });
      return { ...about, before: { taints: lost }, after: { taints: [] } };
    }
    default:
      throw new DomainError('invalid', 'change_cannot_be_undone', { type });
  }
}
