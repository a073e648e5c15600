import {
  Button,
  Checkbox,
  Group,
  NativeSelect,
  SegmentedControl,
  SimpleGrid,
  Stack,
  TagsInput,
  TextInput,
} from '@mantine/core';
import { useForm } from '@mantine/form';
import {
  createNotificationChannel,
  notificationEvents,
  updateNotificationChannel,
  type NotificationChannel,
  type NotificationChannelInput,
} from '@taintdeck/contract';
import { severities } from '@taintdeck/scheduling';
import { useLocale, useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useClusters } from '../api/use-clusters';
import { ActionButton } from '../kit/action-button';
import { ErrorNotice, Notice } from '../kit/notice';
import { useVersionedForm } from '../kit/use-versioned-form';
import { verbatim } from '../kit/verbatim';
import { useEventName } from './use-event-name';

type Fields = Omit<NotificationChannelInput, 'enabled'>;

interface ChannelFormProps {
  /** Without it, the form adds one. */
  readonly channel?: NotificationChannel;
  readonly onSecret: (secret: string) => void;
  readonly onClose: () => void;
}

const examples = { slack: 'https://hooks.slack.com/services/…', webhook: 'https://example.com/taintdeck' };

type Settings = Omit<Fields, 'kind' | 'url'>;

function settingsOf(channel: Pick<NotificationChannel, keyof Settings> | undefined): Settings {
  const { name, events, clusters, keys, minSeverity, language } = channel ?? {};
  return { name, events, clusters, keys, minSeverity, language } as Settings;
}

export function ChannelForm({ channel, onSecret, onClose }: ChannelFormProps): ReactNode {
  const t = useTranslations('notifications');
  const kit = useTranslations('kit');
  const eventName = useEventName();
  const clusterNames = useClusters().items.map(({ name }) => name);
  const blank = {
    name: '',
    kind: 'slack',
    events: notificationEvents,
    clusters: [],
    keys: [],
    minSeverity: 'warning',
    language: useLocale(),
  };
  const form = useForm<Fields>({
    initialValues: { ...blank, ...channel, url: '' } as Fields,
    validate: { events: (events) => events.length === 0 && t('chooseEvent') },
  });
  const create = useAction(createNotificationChannel, {
    inlineError: true,
    onSuccess: ({ secret }) => {
      onClose();
      if (secret !== null) onSecret(secret);
    },
  });
  const update = useAction(updateNotificationChannel, { inlineError: true, onSuccess: onClose });
  const { resourceVersion, notice } = useVersionedForm({
    stored: channel,
    valuesOf: settingsOf,
    form: { values: settingsOf(form.values), setValues: form.setValues },
    action: update,
    labels: {
      name: t('name'),
      events: t('events'),
      clusters: t('clusters'),
      keys: t('keys'),
      minSeverity: t('severity'),
      language: t('language'),
    },
    show: (item, field) => (field === 'events' ? eventName(item as string) : null),
  });
  const { kind, url, events } = form.values;
  const save = (): void => {
    const settings = settingsOf(form.values);
    if (channel)
      update.mutate({
        params: { id: channel.id, resourceVersion },
        body: { ...settings, url: url.trim() || undefined },
      });
    else create.mutate({ body: { ...settings, kind, url } });
  };
  return (
    <form onSubmit={form.onSubmit(save)}>
      <Stack>
        {!channel && (
          <SegmentedControl
            aria-label={t('kind')}
            data={(['slack', 'webhook'] as const).map((value) => ({ value, label: t(`kinds.${value}`) }))}
            {...form.getInputProps('kind')}
          />
        )}
        <TextInput
          data-autofocus
          required
          maxLength={100}
          label={t('name')}
          {...form.getInputProps('name')}
        />
        <TextInput
          required={!channel}
          label={t('url')}
          description={t(`urlHints.${channel ? 'kept' : kind}`)}
          placeholder={channel ? '••••••••' : examples[kind]}
          {...verbatim}
          {...form.getInputProps('url')}
        />
        {/^\s*http:/i.test(url) && <Notice tone="warn">{t('unencrypted')}</Notice>}
        <Checkbox.Group label={t('events')} {...form.getInputProps('events')}>
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" my={6}>
            {notificationEvents.map((event) => (
              <Checkbox key={event} value={event} label={eventName(event)} />
            ))}
          </SimpleGrid>
        </Checkbox.Group>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TagsInput
            label={t('clusters')}
            description={t('patternHint')}
            placeholder="prod-*"
            data={clusterNames}
            {...verbatim}
            {...form.getInputProps('clusters')}
          />
          <TagsInput
            label={t('keys')}
            description={t('patternHint')}
            placeholder="nvidia.com/*"
            {...verbatim}
            {...form.getInputProps('keys')}
          />
          <NativeSelect
            label={t('severity')}
            disabled={!events.includes('finding.new')}
            data={severities.map((value) => ({ value, label: t(`severities.${value}`) }))}
            {...form.getInputProps('minSeverity')}
          />
          {kind === 'slack' && (
            <NativeSelect
              label={t('language')}
              data={(['en', 'zh'] as const).map((value) => ({ value, label: t(`languages.${value}`) }))}
              {...form.getInputProps('language')}
            />
          )}
        </SimpleGrid>
        {notice ?? <ErrorNotice error={create.error ?? update.error} />}
        <Group justify="flex-end" gap="xs">
          <Button variant="default" onClick={onClose}>
            {kit('cancel')}
          </Button>
          <ActionButton needs="admin" type="submit" loading={create.isPending || update.isPending}>
            {kit('save')}
          </ActionButton>
        </Group>
      </Stack>
    </form>
  );
}
