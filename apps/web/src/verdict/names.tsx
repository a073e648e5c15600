import { Text } from '@mantine/core';
import type { NodeGroup } from '@taintdeck/contract';
import type { Subject } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { Fragment, type ReactNode } from 'react';
import { qualifiedName } from '../kit/qualified-name';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import classes from './verdict.module.css';

/** A group's own name lists its taints, which are shown beside it as chips. */
export function useGroupName(): (group: NodeGroup) => string {
  const t = useTranslations('verdict');
  return ({ node, pool, emptyPool, name }) => node ?? pool ?? (emptyPool ? name : t('noPool'));
}

interface WorkloadLinkProps {
  readonly cluster: string;
  readonly workload: Subject;
  /** A pod's name, to show in place of its owner's. */
  readonly name?: string;
}

export function WorkloadLink({ cluster, workload, name = workload.name }: WorkloadLinkProps): ReactNode {
  const { namespace } = workload;
  return (
    <Link
      href={links.workload(cluster, workload)}
      className={classes.workload}
      title={qualifiedName({ namespace, name })}
    >
      <span>{namespace}/</span>
      {name}
    </Link>
  );
}

export function Kind({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <Text component="span" size="xs" c="dimmed" flex="none">
      {children}
    </Text>
  );
}

export function GroupSize({ group }: { readonly group: NodeGroup }): ReactNode {
  const t = useTranslations('verdict');
  return <Kind>{group.emptyPool ? t('emptyPool.noNode') : t('nodes', { count: group.nodeCount })}</Kind>;
}

interface NameListProps {
  readonly names: readonly string[];
  readonly total: number;
  readonly hrefOf?: (name: string) => string;
}

const namesShown = 3;

export function NameList({ names, total, hrefOf }: NameListProps): ReactNode {
  const t = useTranslations('kit');
  const shown = names.slice(0, namesShown);
  return (
    <>
      {shown.map((name, index) => (
        <Fragment key={name}>
          {index > 0 && ', '}
          {hrefOf ? <Link href={hrefOf(name)}>{name}</Link> : name}
        </Fragment>
      ))}
      {total > shown.length && ` ${t('more', { count: total - shown.length })}`}
    </>
  );
}
