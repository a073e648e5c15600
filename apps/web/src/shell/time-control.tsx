import { Button, Divider, Popover, SimpleGrid, Stack } from '@mantine/core';
import { IconChevronDown, IconClock } from '@tabler/icons-react';
import { useFormatter, useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { InstantInput } from '../kit/instant-input';
import { Truncated } from '../kit/truncated';
import { useScope } from '../navigation/use-scope';

const presetMinutes = { quarter: 15, hour: 60, day: 1440, week: 10_080 } as const;
const presets = ['quarter', 'hour', 'day', 'week'] as const;

const minutesAgo = (minutes: number): string => new Date(Date.now() - minutes * 60_000).toISOString();

export function TimeControl(): ReactNode {
  const t = useTranslations('shell.time');
  const format = useFormatter();
  const { chosenAt: at, setAt } = useScope();
  const [opened, setOpened] = useState(false);
  const summary =
    at === undefined ? t('now') : format.dateTime(new Date(at), { dateStyle: 'medium', timeStyle: 'short' });
  const choose = (instant: string | undefined): void => {
    setAt(instant);
    setOpened(false);
  };
  return (
    <Popover opened={opened} onChange={setOpened} position="bottom-start" width={300} trapFocus returnFocus>
      <Popover.Target>
        <Button
          variant="default"
          miw={0}
          px={10}
          aria-label={t('label', { summary })}
          leftSection={<IconClock size={15} />}
          rightSection={<IconChevronDown size={13} />}
          onClick={() => setOpened(!opened)}
        >
          <Truncated>{summary}</Truncated>
        </Button>
      </Popover.Target>
      <Popover.Dropdown p="sm">
        <Stack gap="xs">
          <Button variant={at === undefined ? 'light' : 'default'} onClick={() => choose(undefined)}>
            {t('live')}
          </Button>
          <SimpleGrid cols={2} spacing={6}>
            {presets.map((preset) => (
              <Button
                key={preset}
                variant="default"
                onClick={() => choose(minutesAgo(presetMinutes[preset]))}
              >
                {t(preset)}
              </Button>
            ))}
          </SimpleGrid>
          <Divider />
          <InstantForm initial={at} onChoose={choose} />
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

interface InstantFormProps {
  readonly initial: string | undefined;
  readonly onChoose: (instant: string) => void;
}

function InstantForm({ initial, onChoose }: InstantFormProps): ReactNode {
  const t = useTranslations('shell.time');
  const [instant, setInstant] = useState(() => initial ?? minutesAgo(0));
  const [inFuture, setInFuture] = useState(false);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (instant > minutesAgo(0)) setInFuture(true);
        else onChoose(instant);
      }}
    >
      <InstantInput
        label={t('instant')}
        description={Intl.DateTimeFormat().resolvedOptions().timeZone}
        required
        withAsterisk={false}
        error={inFuture && t('inFuture')}
        value={instant}
        onChange={setInstant}
      />
      <Button type="submit" fullWidth mt="xs">
        {t('show')}
      </Button>
    </form>
  );
}
