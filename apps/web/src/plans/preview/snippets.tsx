import { Stack, Text } from '@mantine/core';
import type { PlanSnippet } from '@taintdeck/contract';
import { groupBy } from '@taintdeck/scheduling';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useReason } from '../../i18n/use-reason';
import { CodeBlock } from '../../kit/code-block';
import { Notice } from '../../kit/notice';
import { Panel } from '../../kit/page';
import { Rows } from './rows';

export function Snippets({ snippets }: { readonly snippets: readonly PlanSnippet[] }): ReactNode {
  const t = useTranslations('planPreview');
  const sentence = useReason();
  return (['pool', 'patch'] as const).map((purpose) => {
    const alike = groupBy(
      snippets.filter((snippet) => snippet.purpose === purpose),
      ({ text }) => text,
    );
    if (alike.size === 0) return null;
    return (
      <Panel key={purpose} flush title={t(`snippets.${purpose}`)} description={t(`snippetHints.${purpose}`)}>
        <Rows items={[...alike]} atFirst={3}>
          {([text, group]) => {
            const label = [
              ...new Set(group.flatMap(({ title, platform, cluster }) => [title, platform, cluster])),
            ]
              .filter(Boolean)
              .join(' · ');
            return (
              <Stack gap={6}>
                <Text size="xs" c="dimmed">
                  {label}
                </Text>
                {group.map(
                  ({ cluster, note, evictions }) =>
                    note && (
                      <Notice key={cluster} tone={evictions === 0 ? 'neutral' : 'warn'}>
                        {group.length > 1 && `${cluster} · `}
                        {sentence(note)}
                      </Notice>
                    ),
                )}
                <CodeBlock label={label} code={text} />
              </Stack>
            );
          }}
        </Rows>
      </Panel>
    );
  });
}
