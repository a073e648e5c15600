import { Button, Checkbox, Divider, Group, Popover, Stack, Text, TextInput } from '@mantine/core';
import { IconChevronDown, IconHexagons } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useClusters } from '../api/use-clusters';
import { ClusterStatus } from '../kit/cluster-status';
import { Status } from '../kit/status';
import { Truncated } from '../kit/truncated';
import { useScope } from '../navigation/use-scope';
import { useForgetRemoved } from './use-forget-removed';

export function ClusterPicker(): ReactNode {
  const t = useTranslations('shell.picker');
  const { clusters: chosen = [], setClusters } = useScope();
  const clusters = useClusters();
  const listed = clusters.hasMore ? undefined : clusters.data?.items;
  useForgetRemoved(listed);
  const known = new Map(clusters.items.map((cluster) => [cluster.name, cluster]));
  const [opened, setOpened] = useState(false);
  const [search, setSearch] = useState('');
  // A name from an old link is listed too, so that it can be unticked.
  const names = [...new Set([...known.keys(), ...chosen])];
  const shown = names.filter((name) => {
    const labels = Object.entries(known.get(name)?.labels ?? {}).map(([key, value]) => `${key}=${value}`);
    return [name, ...labels].join(' ').toLowerCase().includes(search.trim().toLowerCase());
  });
  const choose = (wanted: readonly string[]): void => {
    setClusters(wanted);
    setOpened(false);
  };
  const summary = chosen.length > 1 ? t('several', { count: chosen.length }) : (chosen[0] ?? t('all'));

  return (
    <Popover opened={opened} onChange={setOpened} position="bottom-start" width={360} trapFocus returnFocus>
      <Popover.Target>
        <Button
          variant="default"
          maw={280}
          miw={0}
          px={10}
          aria-label={t('label', { summary })}
          leftSection={<IconHexagons size={15} />}
          rightSection={<IconChevronDown size={13} />}
          onClick={() => setOpened(!opened)}
        >
          <Truncated>{summary}</Truncated>
        </Button>
      </Popover.Target>
      <Popover.Dropdown p="xs" maw="calc(100vw - 16px)">
        <TextInput
          size="xs"
          aria-label={t('search')}
          placeholder={t('search')}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || shown.length === 0) return;
            event.preventDefault();
            choose(search === '' ? [] : shown);
          }}
        />
        <Stack gap={0} mt={6} px={4} mah={340} style={{ overflowY: 'auto' }}>
          {shown.map((name) => {
            const cluster = known.get(name);
            return (
              <Group key={name} gap="xs" wrap="nowrap" py={4}>
                <Checkbox
                  flex={1}
                  miw={0}
                  label={name}
                  styles={{ label: { overflowWrap: 'anywhere' }, labelWrapper: { flex: 1 } }}
                  checked={chosen.includes(name)}
                  onChange={({ currentTarget: { checked } }) =>
                    setClusters(checked ? [...chosen, name] : chosen.filter((one) => one !== name))
                  }
                />
                {cluster && <ClusterStatus cluster={cluster} />}
                {!cluster && listed && <Status tone="neutral">{t('missing')}</Status>}
                <Button
                  variant="subtle"
                  size="compact-xs"
                  aria-label={t('onlyNamed', { name })}
                  onClick={() => choose([name])}
                >
                  {t('only')}
                </Button>
              </Group>
            );
          })}
          {shown.length === 0 && (
            <Text c="dimmed" py="xs">
              {t('none')}
            </Text>
          )}
        </Stack>
        <Divider my={6} />
        <Button variant="subtle" fullWidth onClick={() => choose([])}>
          {t('all')}
        </Button>
      </Popover.Dropdown>
    </Popover>
  );
}
