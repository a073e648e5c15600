import { listFindings } from '@taintdeck/contract';
import { Fragment, type ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { liveFindings } from '../findings/use-findings';
import { qualifiedName } from '../kit/qualified-name';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { useScope } from '../navigation/use-scope';

const subjectsShown = 2;

/** Links to the first subjects of a rule, if it is among the fleet's worst findings. */
export function useFindingSubjects(): (rule: string) => ReactNode {
  const { clusters, at } = useScope();
  const { data } = useOperation(
    listFindings,
    { clusters, severity: ['error', 'warning'], limit: 50 },
    { ...liveFindings, enabled: at === undefined },
  );
  return (rule) =>
    data?.items
      .filter((finding) => finding.rule === rule)
      .slice(0, subjectsShown)
      .map(({ id, cluster, subject }) => (
        <Fragment key={id}>
          {' · '}
          <Link href={links.subject(cluster, subject)}>{qualifiedName(subject)}</Link> ({cluster})
        </Fragment>
      ));
}
