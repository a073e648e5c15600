import type { ConnectionTest } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { Notice } from '../../kit/notice';

export function TestResult({
  result: { error, version, permissions },
}: {
  readonly result: ConnectionTest;
}): ReactNode {
  const t = useTranslations('clusters.add');
  const sentence = useReason();
  if (error) return <Notice tone="bad">{sentence(error)}</Notice>;
  const [read, edit] = [missingFor('read', permissions), missingFor('edit', permissions)];
  const list = (title: string, lines: readonly string[]): ReactNode =>
    lines.length > 0 && (
      <div>
        {title}
        {lines.map((line) => (
          <div key={line}>
            <code style={{ fontSize: 12 }}>{line}</code>
          </div>
        ))}
      </div>
    );
  const shortOfEditing = edit.length > 0 ? 'info' : 'good';
  return (
    <Notice
      tone={read.length > 0 ? 'warn' : shortOfEditing}
      title={version === null ? t('connected') : t('connectedTo', { version })}
    >
      {read.length + edit.length === 0 && t('allPermissions')}
      {list(t('missingToRead'), read)}
      {list(t('missingToEdit'), edit)}
    </Notice>
  );
}

/** One line for each resource: `deployments.apps: list, watch`. */
function missingFor(purpose: string, permissions: ConnectionTest['permissions']): string[] {
  const verbs = new Map<string, string[]>();
  for (const { group, resource, verb } of permissions.filter(
    (one) => one.purpose === purpose && !one.allowed,
  )) {
    const name = group === '' ? resource : `${resource}.${group}`;
    verbs.set(name, [...(verbs.get(name) ?? []), verb]);
  }
  return [...verbs].map(([name, missing]) => `${name}: ${missing.join(', ')}`);
}
