import { Button, Divider, Popover, SimpleGrid, Stack } from '@mantine/core';
import { IconCalendarTime } from '@tabler/icons-react';
import { useFormatter, useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { instantIn } from '../navigation/instant-in';
import { useScope } from '../navigation/use-scope';
import { InstantInput } from './instant-input';

/** As in the address: an open end is empty. */
interface Range {
  readonly since: string;
  readonly until: string;
}

interface TimeRangeProps {
  readonly range: Range;
  readonly onChange: (range: Range) => void;
}

const hours =
  (count: number) =>
  (now: Date): Range => ({ since: new Date(now.getTime() - count * 3_600_000).toISOString(), until: '' });

function lastNight(now: Date): Range {
  const at = (day: number, hour: number): string =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + day, hour).toISOString();
  return { since: at(-1, 18), until: at(0, 9) };
}

/** Each sets fixed instants, so that a link shows everyone the same entries. */
const presets = {
  hour: hours(1),
  night: lastNight,
  day: hours(24),
  week: hours(24 * 7),
  month: hours(24 * 30),
  all: (): Range => ({ since: '', until: '' }),
};

export function TimeRange({ range, onChange }: TimeRangeProps): ReactNode {
  const t = useTranslations('kit.range');
  const format = useFormatter();
  const [opened, setOpened] = useState(false);
  const [since, until] = [range.since, range.until].map((text) => {
    const at = instantIn(text);
    return (
      at &&
      format.dateTime(new Date(at), {
        month: 'short',
        day: 'numeric',
        hour: '2-digit',
        minute: '2-digit',
        hourCycle: 'h23',
      })
    );
  });
  const openEnded = since ? t('since', { since }) : until && t('until', { until });
  return (
    <Popover opened={opened} onChange={setOpened} position="bottom-start" trapFocus returnFocus shadow="md">
      <Popover.Target>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconCalendarTime size={14} />}
          onClick={() => setOpened(!opened)}
        >
          {since && until ? `${since} – ${until}` : (openEnded ?? t('all'))}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <RangeForm
          initial={{ since: range.since, until: range.until }}
          onChoose={(chosen) => {
            onChange(chosen);
            setOpened(false);
          }}
        />
      </Popover.Dropdown>
    </Popover>
  );
}

function RangeForm({
  initial,
  onChoose,
}: {
  readonly initial: Range;
  readonly onChoose: (range: Range) => void;
}): ReactNode {
  const t = useTranslations('kit.range');
  const { at } = useScope();
  const [range, setRange] = useState(initial);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onChoose(range);
      }}
    >
      <Stack gap="xs">
        <SimpleGrid cols={2} spacing={4}>
          {(Object.keys(presets) as (keyof typeof presets)[]).map((name) => (
            <Button
              key={name}
              size="xs"
              variant="subtle"
              justify="start"
              onClick={() => onChoose(presets[name](new Date(at ?? Date.now())))}
            >
              {t(name)}
            </Button>
          ))}
        </SimpleGrid>
        <Divider />
        <InstantInput
          label={t('from')}
          value={range.since}
          onChange={(since) => setRange({ ...range, since })}
        />
        <InstantInput
          label={t('to')}
          value={range.until}
          onChange={(until) => setRange({ ...range, until })}
        />
        <Button type="submit">{t('apply')}</Button>
      </Stack>
    </form>
  );
}
