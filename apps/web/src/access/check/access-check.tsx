import { SimpleGrid, Stack, Text } from '@mantine/core';
import { checkAccess } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useOperation } from '../../api/use-operation';
import { useSession } from '../../api/use-session';
import { useReason } from '../../i18n/use-reason';
import { ErrorNotice, Notice } from '../../kit/notice';
import { Panel } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { LoadingState } from '../../kit/states';
import { HeldGrants } from '../grants/grant-sentence';
import { QuestionForm } from './question-form';
import { useQuestion, type Asking, type Question } from './use-question';

export function AccessCheck(): ReactNode {
  const t = useTranslations('access');
  const asking = useQuestion();
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Panel title={t('check.question')}>
        <QuestionForm {...asking} />
      </Panel>
      <Panel title={t('check.answer')}>
        <Outcome question={asking.question} />
      </Panel>
    </SimpleGrid>
  );
}

function Outcome({ question }: Pick<Asking, 'question'>): ReactNode {
  const t = useTranslations('access');
  if (question === 'waiting') return <LoadingState />;
  if (question instanceof Error) return <ErrorNotice error={question} />;
  if (typeof question === 'string') return <Text c="dimmed">{t(`check.${question}`)}</Text>;
  return <Answer question={question} />;
}

function Answer({ question }: { readonly question: Question }): ReactNode {
  const t = useTranslations('access');
  const sentence = useReason();
  const answer = useOperation(checkAccess, undefined, { body: question, topics: ['access'] });
  const isChange = question.action.startsWith('change-');
  const { readOnly } = useSession();
  return (
    <QueryBoundary query={answer}>
      {({ grant, group, refusal }) => (
        <Stack gap="sm" fz="sm">
          {refusal && (
            <Notice tone="warn" title={t('check.no')}>
              {sentence(refusal)}
            </Notice>
          )}
          {grant && (
            <>
              <Notice tone="good" title={t('check.yes')}>
                {isChange && t(readOnly ? 'check.readOnly' : 'check.mayNeedApproval')}
              </Notice>
              <Text c="dimmed">{t('check.deciding')}</Text>
              <HeldGrants held={[{ grant, group }]} />
            </>
          )}
        </Stack>
      )}
    </QueryBoundary>
  );
}
