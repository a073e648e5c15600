import { Text } from '@mantine/core';
import type { Subject } from '@taintdeck/scheduling';
import type { ReactNode } from 'react';
import { qualifiedName } from '../../kit/qualified-name';
import { Link } from '../../navigation/link';
import { links } from '../../navigation/links';

export function SubjectLink({
  cluster,
  subject,
}: {
  readonly cluster: string;
  readonly subject: Subject;
}): ReactNode {
  const name = qualifiedName(subject);
  return subject.kind === 'PodDisruptionBudget' ? (
    <Text component="span" fw={500}>
      {name}
    </Text>
  ) : (
    <Link href={links.subject(cluster, subject)}>{name}</Link>
  );
}
