'use client';

import { Button, Checkbox, Code, Group, Stack, Text, TextInput } from '@mantine/core';
import {
  approveLoginRequest,
  denyLoginRequest,
  inspectLoginRequest,
  type LoginRequest,
} from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { useSession } from '../api/use-session';
import { ErrorNotice, Notice } from '../kit/notice';
import { Facts } from '../kit/page';
import { Time, useExactTime } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { PublicFrame } from './public-frame';
import classes from './public-frame.module.css';

const tags = { code: (text: ReactNode): ReactNode => <Code style={{ whiteSpace: 'nowrap' }}>{text}</Code> };

/** The code is typed, and never read from the address: a link that someone sends must approve nothing. */
export function CliLoginPage(): ReactNode {
  const t = useTranslations('session.cli');
  const [code, setCode] = useState('');
  const inspect = useAction(inspectLoginRequest, { inlineError: true });
  if (inspect.data) return <Decision code={code} request={inspect.data} onBack={inspect.reset} />;
  return (
    <PublicFrame title={t('title')} description={t.rich('typeCode', tags)}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          inspect.mutate({ body: { code } });
        }}
      >
        <Stack>
          <TextInput
            label={t('code')}
            placeholder="XXXX-XXXX"
            size="lg"
            classNames={{ input: classes.code }}
            labelProps={{ fz: 'sm' }}
            autoComplete="off"
            autoCapitalize="characters"
            spellCheck={false}
            maxLength={20}
            autoFocus
            required
            withAsterisk={false}
            readOnly={inspect.isPending}
            value={code}
            onChange={({ currentTarget }) => {
              setCode(currentTarget.value);
              inspect.reset();
            }}
          />
          <ErrorNotice error={inspect.error} />
          <Button type="submit" size="sm" loading={inspect.isPending}>
            {t('continue')}
          </Button>
          <Text size="xs" c="dimmed">
            {t('onlyYours')}
          </Text>
        </Stack>
      </form>
    </PublicFrame>
  );
}

interface DecisionProps {
  readonly code: string;
  readonly request: LoginRequest;
  readonly onBack: () => void;
}

function Decision({ code, request, onBack }: DecisionProps): ReactNode {
  const t = useTranslations('session.cli');
  const exactTime = useExactTime();
  const name = useSession().actor?.name ?? '';
  const [isMine, setMine] = useState(false);
  const approve = useAction(approveLoginRequest, { inlineError: true });
  const deny = useAction(denyLoginRequest, { inlineError: true });
  const { machine, address, fromElsewhere, askedAt, loginExpiresAt } = request;
  const error = approve.error ?? deny.error;

  if (approve.data) {
    const until = exactTime(approve.data.expiresAt);
    return (
      <PublicFrame title={t('approved')} description={t('approvedText', { machine, name, until })}>
        <Button component={Link} href={links.account()} size="sm" variant="default">
          {t('seeLogins')}
        </Button>
      </PublicFrame>
    );
  }
  if (deny.isSuccess) return <PublicFrame title={t('denied')} description={t('deniedText')} />;
  return (
    <PublicFrame title={t('question')} description={t('consequence')}>
      <Text component="div" size="sm">
        <Facts
          facts={[
            [t('actsAs'), <b key="name">{name}</b>],
            [t('claimedMachine'), machine],
            [t('address'), address ?? t('unknownAddress')],
            [t('asked'), <Time key="asked" at={askedAt} />],
            [t('until'), exactTime(loginExpiresAt)],
          ]}
        />
      </Text>
      {fromElsewhere && (
        <Notice tone="warn" title={t('elsewhere')}>
          {t('elsewhereText')}
        </Notice>
      )}
      <Checkbox
        label={t.rich('mine', tags)}
        checked={isMine}
        onChange={({ currentTarget }) => setMine(currentTarget.checked)}
      />
      <ErrorNotice error={error} />
      <Group grow gap="xs">
        <Button
          size="sm"
          variant="default"
          loading={deny.isPending}
          onClick={() => deny.mutate({ body: { code } })}
        >
          {t('deny')}
        </Button>
        <Button
          size="sm"
          disabled={!isMine}
          loading={approve.isPending}
          onClick={() => approve.mutate({ body: { code } })}
        >
          {t('approve')}
        </Button>
      </Group>
      {error && (
        <Button size="sm" variant="subtle" onClick={onBack}>
          {t('otherCode')}
        </Button>
      )}
    </PublicFrame>
  );
}
