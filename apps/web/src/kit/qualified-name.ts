import type { Subject } from '@taintdeck/scheduling';

export const qualifiedName = ({ namespace, name }: Pick<Subject, 'namespace' | 'name'>): string =>
  namespace === null ? name : `${namespace}/${name}`;
