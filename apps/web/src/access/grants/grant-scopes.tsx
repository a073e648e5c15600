import { Checkbox, Group, SimpleGrid, TagsInput, Text, TextInput } from '@mantine/core';
import { effectsOf, reachesTaints, reachesTolerations, type Grant } from '@taintdeck/contract';
import { parseLabelSelector, taintEffects } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useClusters } from '../../api/use-clusters';
import { useReason } from '../../i18n/use-reason';
import { verbatim } from '../../kit/verbatim';

interface GrantScopesProps {
  readonly grant: Grant;
  readonly onChange: (grant: Grant) => void;
}

function faultOf(selector = ''): Error | null {
  try {
    parseLabelSelector(selector);
    return null;
  } catch (error) {
    return error as Error;
  }
}

export function GrantScopes({ grant, onChange }: GrantScopesProps): ReactNode {
  const t = useTranslations('access');
  const sentence = useReason();
  const clusterNames = useClusters().items.map(({ name }) => name);
  const [typing, setTyping] = useState(false);
  const changes = grant.role === 'editor' || grant.role === 'approver';
  const fault = typing ? null : faultOf(grant.nodeSelector);
  const effects = effectsOf(grant);
  const patterns = (scope: 'clusters' | 'namespaces' | 'taintKeys', data?: string[]): ReactNode => (
    <TagsInput
      {...verbatim}
      label={t(`editor.${scope}`)}
      placeholder={
        grant[scope]
          ? undefined
          : t(scope === 'namespaces' && !reachesTolerations(grant) ? 'editor.onlyVisible' : 'editor.all')
      }
      data={data}
      limit={8}
      // Mantine's own check ignores case, and names in Kubernetes do not.
      isDuplicate={(value, present) => present.includes(value)}
      value={[...(grant[scope] ?? [])]}
      onChange={(values) => onChange({ ...grant, [scope]: values.length > 0 ? values : undefined })}
    />
  );
  return (
    <>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm" verticalSpacing="xs">
        {patterns('clusters', clusterNames)}
        {patterns('namespaces')}
        {changes && (
          <TextInput
            {...verbatim}
            label={t('editor.nodeSelector')}
            placeholder={t(reachesTaints(grant) ? 'editor.allNodes' : 'editor.noNodes')}
            error={fault && sentence(fault)}
            value={grant.nodeSelector ?? ''}
            onChange={({ currentTarget }) =>
              onChange({ ...grant, nodeSelector: currentTarget.value || undefined })
            }
            onFocus={() => setTyping(true)}
            onBlur={() => setTyping(false)}
          />
        )}
        {changes && patterns('taintKeys')}
      </SimpleGrid>
      {changes && (
        <Checkbox.Group
          label={t('editor.effects')}
          value={[...effects]}
          onChange={(chosen) => {
            // A grant without effects would fall back to the default ones.
            if (chosen.length > 0)
              onChange({ ...grant, effects: taintEffects.filter((effect) => chosen.includes(effect)) });
          }}
        >
          <Group mt={4}>
            {taintEffects.map((effect) => (
              <Checkbox key={effect} value={effect} label={effect} />
            ))}
          </Group>
        </Checkbox.Group>
      )}
      {changes && (
        <Text size="xs" c="dimmed" style={{ minHeight: '1lh' }}>
          {!reachesTaints(grant) && t('editor.noTaints')}
          {!reachesTolerations(grant) && t('editor.noTolerations')}{' '}
          {effects.includes('NoExecute') && t('editor.evicts')}
        </Text>
      )}
    </>
  );
}
