import { Button, Kbd, Text } from '@mantine/core';
import { useOs } from '@mantine/hooks';
import { createSpotlight, Spotlight } from '@mantine/spotlight';
import { IconSearch } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import classes from './palette.module.css';
import { Results } from './results';

const [store, palette] = createSpotlight();

/** The header's search button, and what it opens. */
export function Palette(): ReactNode {
  const t = useTranslations('palette');
  const [query, setQuery] = useState('');
  const apple = ['macos', 'ios'].includes(useOs());
  return (
    <>
      <Button
        variant="default"
        px={8}
        aria-label={t('search')}
        aria-keyshortcuts={apple ? 'Meta+K' : 'Control+K'}
        onClick={palette.open}
      >
        <IconSearch size={15} aria-hidden />
        <Text component="span" visibleFrom="md" c="dimmed" ml={8} aria-hidden>
          {t('search')}
          <Kbd size="xs" ml={40} c="dimmed">
            {apple ? '⌘ K' : 'Ctrl K'}
          </Kbd>
        </Text>
      </Button>
      <Spotlight.Root
        store={store}
        query={query}
        onQueryChange={setQuery}
        tagsToIgnore={[]}
        overlayProps={{ blur: 0 }}
        scrollable
        maxHeight={440}
        size={640}
        classNames={classes}
        attributes={{ content: { 'aria-label': t('search') } }}
      >
        <Spotlight.Search
          size="md"
          aria-label={t('placeholder')}
          placeholder={t('placeholder')}
          maxLength={600}
          spellCheck={false}
          leftSection={<IconSearch size={16} />}
        />
        <Results query={query.trim()} store={store} />
      </Spotlight.Root>
    </>
  );
}
