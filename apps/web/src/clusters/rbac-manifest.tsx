import { Button, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { getRbacManifest } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../api/use-operation';
import { CodeBlock } from '../kit/code-block';
import { QueryBoundary } from '../kit/query-boundary';
import { useUrlState } from '../navigation/use-url-state';

export function RbacManifest(): ReactNode {
  const t = useTranslations('clusters.add');
  const [{ rbac }, setView] = useUrlState({ rbac: 'read-only' });
  const mode = rbac === 'editing' ? 'editing' : 'read-only';
  const manifest = useOperation(getRbacManifest, { mode }, { keepPrevious: true });
  return (
    <Stack gap="xs">
      <Text c="dimmed">{t('rbacText')}</Text>
      <QueryBoundary query={manifest}>
        {({ yaml }) => (
          <>
            <Group justify="space-between">
              <SegmentedControl
                aria-label={t('rbacMode')}
                data={[
                  { value: 'read-only', label: t('readOnly') },
                  { value: 'editing', label: t('editing') },
                ]}
                value={mode}
                onChange={(value) => setView({ rbac: value }, { replace: true })}
              />
              <Button
                component="a"
                variant="default"
                leftSection={<IconDownload size={14} />}
                download={`taintdeck-${mode}.yaml`}
                href={`data:application/yaml,${encodeURIComponent(yaml)}`}
              >
                {t('download')}
              </Button>
            </Group>
            <CodeBlock label={t('rbacManifest')} code={yaml} maxHeight={260} />
          </>
        )}
      </QueryBoundary>
    </Stack>
  );
}
